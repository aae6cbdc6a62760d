import { FULL_GRANT, weakestOrigin } from "@keelson/core-contracts";
import { deriveEventId, draft, type EventDraft, sealDraft } from "@keelson/event-store";
import {
  draftRecordedCall,
  type Run,
  RunStarted,
  toEnvelope,
  toMarkIdentity,
  toRecordedRunId,
} from "@keelson/runs";
import { MESSAGE_TYPES } from "../../model/messages.js";
import { resolveMessageOrigin } from "../../writing/messages.js";
import { requireStorable } from "../../writing/write.js";
import type { ImportContext } from "../format.js";
import { toPlanned } from "../plan-events.js";
import { REDACTED_EARLIER } from "../tally.js";
import { readEarlierRecords } from "./earlier-records.js";
import type { ClientSession, Moment } from "./moment.js";

/** A moment that has been set aside, with nothing of its text. */
export interface MomentEntry extends Pick<Moment, "kind" | "time"> {
  readonly identity: string;
  readonly eventId: string;
  readonly callId?: string;
  /** Its place in the session, as a time. */
  readonly order: number;
  /** The same object for all moments from one file. */
  readonly source: ClientSession;
  /** Reads the masked moment. It is absent if the moment is stored already. */
  read?(): Moment;
}

export interface CollectedSession extends ClientSession {
  readonly project: string;
  /** The top of the repository that it began in. */
  root?: string;
  readonly entries: MomentEntry[];
}

const COUNTED = "sessions";
const MAX_METADATA_LENGTH = 1000;

/**
 * Plans a session as a recorded run, from which its record of work is made. That is another run than
 * its hooks', so no call is ever judged by what a file says.
 */
export async function planSession(to: ImportContext, session: CollectedSession): Promise<void> {
  const { caller, sensitivity, plan, tally } = to;
  const { client, conversation, project } = session;
  // A followed transcript may have had its calls already, or have them yet to come.
  if (!to.isHeard && !session.entries.some(({ kind }) => kind === "call")) return;
  requireStorable(caller, { project, sensitivity });
  tally.countRead(COUNTED);

  const endUser = caller.onBehalfOf?.endUser;
  const ref = `${client} ${conversation}`;
  const id = toRecordedRunId(project, endUser === undefined ? ref : `${ref}\n${endUser}`);
  const run = { id, project, actor: caller.entityId };
  const identity = toMarkIdentity(run, "start");
  const startId = deriveEventId(project, identity);
  const start = (await to.journal.find(to.reader, FULL_GRANT, [startId])).get(startId);
  if (start && start.payload === undefined) return tally.skip(REDACTED_EARLIER);

  const { hookedCalls, runErasedAt, messageErasedAt } = await readEarlierRecords(to, session);
  const missing = splitTurns(session.entries)
    .filter((turn) => !isHooked(turn, hookedCalls))
    .flat()
    .filter(({ read }) => read);
  // Erased words are not kept to compare with, so nothing is taken from before an erasure that could not reach it.
  const fresh = missing.filter(
    ({ time = 0 }) =>
      time > runErasedAt && (time > messageErasedAt || time >= (start?.time ?? Infinity)),
  );
  const [first] = fresh;
  if (!first)
    return missing.length > 0
      ? tally.skip(REDACTED_EARLIER)
      : tally.count("unchanged", COUNTED, project);

  const add = (event: EventDraft, endsRecord: boolean) =>
    plan.events.add(
      toPlanned(plan, sealDraft(event), { counted: COUNTED, endsRecord, follows: [startId] }),
    );
  if (!start) {
    const labels = { origin: "external", sensitivity } as const;
    const envelope = { ...toEnvelope(run), ...labels, identity, time: first.time };
    await add(draft(RunStarted, { ref, entrance: client, conversation, endUser }, envelope), false);
  }
  for (const entry of fresh) {
    await plan.yieldTurn();
    const events = draftMoment(to, { run, startId, root: session.root }, entry);
    for (const event of events) await add(event, entry === fresh.at(-1) && event === events.at(-1));
  }
}

/** Splits a session at its prompts. Of each turn's replies only the last is kept: recall has them all. */
function splitTurns(entries: readonly MomentEntry[]): MomentEntry[][] {
  const turns: MomentEntry[][] = [];
  for (const entry of entries.toSorted((a, b) => a.order - b.order))
    if (entry.kind === "user" || !turns.at(-1)?.push(entry)) turns.push([entry]);
  return turns.map((turn) => {
    const reply = turn.findLast(({ kind }) => kind === "assistant");
    return turn.filter((entry) => entry.kind !== "assistant" || entry === reply);
  });
}

/** Hooks may have seen only part of a session. A turn with no calls, or calls with no ids, cannot show that they missed it. */
function isHooked(turn: readonly MomentEntry[], hookedCalls: ReadonlySet<string>): boolean {
  if (hookedCalls.size === 0) return false;
  const ids = turn.flatMap(({ callId }) => callId ?? []);
  return ids.length === 0 || ["", ...ids].some((id) => hookedCalls.has(id));
}

function draftMoment(
  to: ImportContext,
  { run, startId: causeId, root }: { run: Run; startId: string; root?: string },
  { identity, read }: MomentEntry,
): EventDraft[] {
  const moment = read?.();
  if (!moment) return [];
  const { kind, time } = moment;
  const role = kind === "user" ? "user" : "assistant";
  // A file can claim any role, unless a client's own hook hands it over.
  const origin = to.isHeard ? resolveMessageOrigin(to, role) : "external";
  const labels = { origin, sensitivity: to.sensitivity };
  if (kind === "call") {
    const [proposal, result] = draftRecordedCall(run, moment, { identity, causeId, labels });
    return [
      { ...proposal, time: moment.calledAt ?? time },
      { ...result, time },
    ];
  }
  const place = Object.entries({ folder: root, branch: moment.branch }).flatMap(([name, value]) =>
    value && value.length <= MAX_METADATA_LENGTH ? [[name, value] as const] : [],
  );
  const metadata = role === "user" ? Object.fromEntries(place) : undefined;
  const own = { origin: weakestOrigin(origin, moment.origin ?? origin), identity, causeId, time };
  const payload = { text: moment.text, recallable: false, metadata };
  return [draft(MESSAGE_TYPES[role], payload, { ...toEnvelope(run), ...labels, ...own })];
}
