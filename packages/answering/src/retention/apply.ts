import { OWNER, SYSTEM_PROJECT } from "@keelson/core-contracts";
import { eraseParts, type Reader, type StorePart, writeInSteps } from "@keelson/database";
import type { AgedEvent } from "@keelson/event-store";
import { filterCitedByMemories, lockProjects, type ReadContext } from "@keelson/memory";
import { z } from "zod";
import type { HistoryDeps } from "../deps.js";
import { filterCitedByEvents } from "../indexing/select-entries.js";
import { parseJournalType } from "../reporting/reported-event.js";
import { findRetentionRule, type RetentionRule } from "./rules.js";

/** The retention rules, with what is needed from other packages to apply them safely. */
export interface RetentionPolicy {
  readonly rules: readonly RetentionRule[];
  /** The indexes over events' payloads, from which an expired event must be erased too. */
  readonly indexes: readonly StorePart[];
  /** The event types of runs that may be erased. Types that hold Keelson's own state are not among them. */
  readonly runTypes: readonly string[];
  /** Returns the streams, among these, that are runs that have not ended or have been active since a time. */
  findActiveRuns(reader: Reader, streams: readonly string[], since: number): Promise<Set<string>>;
}

export const RetentionResult = z.object({
  unused: z.array(z.string()).describe("The types of the rules that decide for no stored event."),
  types: z.array(
    z.object({
      project: z.string(),
      type: z.string(),
      action: z.enum(["erase", "archive"]),
      events: z.int().describe("How many were erased or archived."),
      kept: z.int().describe("How many are old enough, and cited or part of an unfinished run."),
    }),
  ),
});
type RetentionResult = z.infer<typeof RetentionResult>;

const DAY = 86_400_000;

/** Fewer would compress poorly. */
const ARCHIVED_AT_ONCE = 250;

/** Erases or archives the events that the rules have made due, in short transactions. */
export async function applyRetention(
  deps: HistoryDeps,
  retention: RetentionPolicy | undefined,
  { dryRun = false, signal }: { dryRun?: boolean; signal?: AbortSignal },
): Promise<RetentionResult> {
  const { database, journal, memory, artifacts, now } = deps;
  const types: RetentionResult["types"] = [];
  if (!retention || retention.rules.length === 0) return { types, unused: [] };
  const unused = new Set(retention.rules);
  const inArtifacts = await artifacts.citedEvents(database);

  for (const { project, type } of await journal.retention.typesStored(database)) {
    const rule = findRetentionRule(retention.rules, { project, type });
    const { action = "keep", days = 0 } = rule ?? {};
    const isHistory =
      parseJournalType(type).app !== undefined ||
      type.startsWith("core.") ||
      retention.runTypes.includes(type);
    if (rule && isHistory) unused.delete(rule);
    if (action === "keep" || !isHistory || project === SYSTEM_PROJECT) continue;

    const before = Math.floor(now() - days * DAY);
    const done = { project, type, action, events: 0, kept: 0 };
    for await (const some of journal.retention.aged(database, { project, type, before })) {
      signal?.throwIfAborted();
      const old = some.filter(({ segment }) => action !== "archive" || segment === null);
      if (old.length === 0) continue;
      const due = async (from: ReadContext, events: readonly AgedEvent[]) => {
        const free = await filterUnneeded(from, retention, events, before, inArtifacts);
        done.events += free.length;
        done.kept += events.length - free.length;
        return free;
      };

      if (dryRun) await due(memory.readAs(OWNER), old);
      else
        await writeInSteps(database, async (tx, size) => {
          const to = memory.joinTransaction(OWNER, tx);
          await lockProjects(to, [project]);
          const events = await due(
            to,
            old.splice(0, action === "archive" ? ARCHIVED_AT_ONCE : size),
          );
          if (action === "archive")
            await journal.retention.archive(
              tx,
              project,
              events.map(({ id }) => id),
            );
          else {
            const ids = await journal.retention.expire(tx, events, OWNER.entityId);
            const erasure = { ids, reason: "Retention.", actor: OWNER.entityId };
            if (ids.length > 0) await eraseParts(tx, retention.indexes, erasure);
          }
          return old.length > 0;
        });
    }
    if (done.events + done.kept > 0) types.push(done);
  }
  return { types, unused: [...unused].map(({ type }) => type) };
}

async function filterUnneeded(
  from: ReadContext,
  retention: RetentionPolicy,
  events: readonly AgedEvent[],
  before: number,
  inArtifacts: ReadonlySet<string>,
) {
  const [project = "", ids] = [events[0]?.project, events.map(({ id }) => id)];
  const cited = new Set([
    ...(await filterCitedByEvents(from.reader, project, ids)),
    ...(await filterCitedByMemories(from, project, ids)),
  ]);
  const open = await retention.findActiveRuns(
    from.reader,
    [...new Set(events.map(({ stream }) => stream))],
    before,
  );
  return events.filter(
    ({ id, stream, artifacts }) =>
      artifacts === null && !cited.has(id) && !inArtifacts.has(id) && !open.has(stream),
  );
}
