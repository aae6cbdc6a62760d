import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { cutText } from "@keelson/core-contracts";
import { openScratch, type Scratch } from "@keelson/database";
import { deriveEventId } from "@keelson/event-store";
import { findClientRun, redactRecordedCall } from "@keelson/runs";
import { cleanForStorage, MAX_KEPT_CHARACTERS, type Surroundings } from "@keelson/safety";
import type { FolderProjects } from "../../deps.js";
import { trimCall } from "../../work/trim-call.js";
import { chooseMessageProject } from "../choose-destination.js";
import { memoise } from "../file-tree.js";
import type { ImportContext, SessionSink } from "../format.js";
import { RECORDS_PER_CHECK } from "../plan-events.js";
import type { ClientSession, Moment } from "./moment.js";
import { type CollectedSession, type MomentEntry, planSession } from "./plan-session.js";

/*
 * A session and its subagents are in several files, which come in any order. So their moments are
 * masked and set aside as they are read, and each session is planned once all files have been.
 */

export interface SessionCollector extends SessionSink {
  /** Adds each session's run to the import's plan. */
  plan(context: ImportContext): Promise<void>;
  close(): void;
}

/** Hooks journal no result of Keelson's own tools. Those repeat memories, which may have been erased since. */
const OWN_TOOLS = "mcp__keelson__";

export function createSessionCollector(projects?: FolderProjects): SessionCollector {
  const sessions = new Map<string, CollectedSession>();
  const journaled = new Map<string, boolean>();
  const seen = new Set<string>();
  const waiting: { entry: MomentEntry; moment: Moment; root?: string }[] = [];
  let scratch: Scratch | undefined;
  let keptCount = 0;

  const findSurroundings = memoise((folder): Surroundings => {
    const { files, ...rest } = (isAbsolute(folder) && projects?.describeFolder(folder)) || {};
    const readText = files?.readText && memoise(files.readText);
    return { ...rest, files: files && { ...files, readText } };
  });

  /** A folder that is gone may have been a worktree, so no repository around it counts. */
  const findRoot = memoise(
    (start) =>
      (isAbsolute(start) && existsSync(start) && projects?.findCheckout(start)?.top) || start,
  );

  /** Of a transcript that a hook hands over, no more of a call is kept than its record of work needs. */
  async function mask(moment: Moment, root?: string, isHeard = false): Promise<Moment> {
    if (moment.kind !== "call") {
      const { value } = await cleanForStorage(moment);
      return { ...value, text: cutText(value.text, MAX_KEPT_CHARACTERS) };
    }
    const where = { ...findSurroundings(moment.folder ?? root ?? ""), root };
    const { call, result } = await redactRecordedCall(moment, where);
    return { ...moment, ...(isHeard ? trimCall(call, result, root) : { call, result }) };
  }

  /** Whether the conversation's own hooks journal its calls, which under `--memory-only` they do not. */
  async function isJournaled(
    context: ImportContext,
    project: string,
    { conversation }: ClientSession,
  ) {
    const key = JSON.stringify([project, conversation]);
    if (!journaled.has(key)) {
      const client = { caller: context.caller, project, conversation };
      journaled.set(key, (await findClientRun(context, client)).isStarted);
    }
    return journaled.get(key);
  }

  /** Masking is most of the work, so it is spared what an earlier import has stored. */
  async function keepNewMoments({ journal, reader, plan, isHeard }: ImportContext) {
    const batch = waiting.splice(0);
    const stored = await journal.stored(
      reader,
      batch.map(({ entry }) => entry.eventId),
    );
    for (const { entry, moment, root } of batch) {
      if (stored.has(entry.eventId)) continue;
      await plan.yieldTurn();
      scratch ??= await openScratch();
      scratch.append(JSON.stringify(await mask(moment, root, isHeard)));
      const position = keptCount++;
      entry.read = () => JSON.parse(`${scratch?.read(position)}`);
    }
  }

  return {
    async add(context, session, moment) {
      const call = moment.kind === "call" ? moment.call : undefined;
      if (context.log?.isReplaying || call?.name.startsWith(OWN_TOOLS)) return;
      if (call && call.arguments.length > MAX_KEPT_CHARACTERS) return;

      const { start } = session;
      const { folder, time } = moment;
      const own = await chooseMessageProject(context, { folder, start, time });
      const first = await chooseMessageProject(context, { start, time });
      if ("skipped" in own || "skipped" in first) return;
      // A run belongs where it began, as with hooks. What was said in another repository is kept only there.
      const { project } = first;
      if (!call && own.project !== project) return;

      if (context.isHeard && (await isJournaled(context, project, session))) return;

      const whose = context.caller.onBehalfOf?.endUser ?? [];
      const identity = [`${moment.kind} ${moment.id} of a session`, whose].flat().join("\n");
      const eventId = deriveEventId(project, identity);
      if (seen.has(eventId)) return;
      seen.add(eventId);

      const key = JSON.stringify([project, session.conversation]);
      const root = start && findRoot(start);
      const collected = sessions.get(key) ?? { ...session, project, entries: [] };
      sessions.set(key, collected);
      if (moment.kind === "user") collected.root ??= root;
      // One file's order stands even where its clock went back.
      const previous = collected.entries.at(-1);
      const earliest = previous?.source === session ? previous.order : 0;
      const order = Math.max(time ?? 0, earliest);
      const { kind } = moment;
      const entry = { kind, identity, eventId, time, order, source: session, callId: call?.id };
      collected.entries.push(entry);
      if (waiting.push({ entry, moment, root }) === RECORDS_PER_CHECK)
        await keepNewMoments(context);
    },

    async plan(context) {
      if (waiting.length > 0) await keepNewMoments(context);
      for (const session of sessions.values()) await planSession(context, session);
    },

    close: () => scratch?.close(),
  };
}
