import { Fault, FULL_GRANT, isWithinCeiling, type Sensitivity } from "@keelson/core-contracts";
import type { Appended, EventDraft, JournalEvent, SealedDraft } from "@keelson/event-store";
import { getConflictingEventId } from "@keelson/event-store";
import { isRun } from "../redacting/attribution.js";
import { checkCleaned, deriveDraftId } from "../writing/append-cleaned.js";
import { prepareEvents, requireStorable } from "../writing/write.js";
import type { ImportContext } from "./format.js";
import type { ImportPlan, PlannedEvent } from "./plan.js";
import { type ImportTally, REDACTED_EARLIER } from "./tally.js";

/** How many records are looked up in the store at once. */
export const RECORDS_PER_CHECK = 100;

/** Plans the messages that are not stored yet. Of two with the same id, the first stands. */
export async function planMessages(
  to: ImportContext,
  messages: readonly { event: EventDraft; follows?: readonly string[] }[],
): Promise<void> {
  const ids = messages.map(({ event }) => deriveDraftId(event));
  const known = await to.journal.find(to.reader, FULL_GRANT, ids);
  for (const [at, { event, follows }] of messages.entries()) {
    await to.plan.yieldTurn();
    to.tally.countRead("messages");
    requireStorable(to.caller, { project: event.project, sensitivity: to.sensitivity });
    const stored = follows ? undefined : known.get(`${ids[at]}`);
    if (stored) countMessage(to.tally, { outcome: "duplicate", event: stored }, to.sensitivity);
    const role = { counted: "messages", endsRecord: true, firstStands: true, follows };
    for (const prepared of stored ? [] : await prepareEvents(to, [event]))
      await to.plan.events.add(toPlanned(to.plan, prepared, role));
  }
}

export function countMessage(tally: ImportTally, result: Appended, given: Sensitivity): void {
  const { sensitivity } = result.event;
  if (isWithinCeiling(sensitivity, given)) tally.countEvents("messages", [result]);
  else tally.skip(`stored already as ${sensitivity}, which a message stays`);
}

/** Plans the events that are not stored yet. An id that comes again with other content is an error. */
export async function planRecords(
  to: ImportContext,
  counted: string,
  given: readonly { place: string; drafts: readonly EventDraft[] }[],
): Promise<void> {
  const records: { place: string; events: (SealedDraft & { id: string })[] }[] = [];
  for (const { place, drafts } of given) {
    const events = [];
    for (const event of drafts) {
      await to.plan.yieldTurn();
      for (const one of await prepareEvents(to, [event]).catch((error) =>
        throwLocatedError(place, error),
      ))
        events.push({ id: deriveDraftId(one), ...one });
    }
    records.push({ place, events });
  }
  const all = records.flatMap(({ events }) => events);
  const storedIds = await to.journal.stored(
    to.reader,
    all.map(({ id }) => id),
  );
  const known = await checkCleaned(
    to,
    // A run that was stored with the time of its import is the same run.
    all
      .filter(({ id }) => storedIds.has(id))
      .map((event) => (isRun(event.stream) ? { ...event, time: undefined } : event)),
  ).catch((error) => {
    const conflicting = getConflictingEventId(error);
    const record = records.findLast(({ events }) => events.some(({ id }) => id === conflicting));
    return throwLocatedError(record?.place, error);
  });

  for (const { place, events } of records) {
    to.tally.countRead(counted);
    const stored = events.flatMap(({ id }) => known.get(id) ?? []);
    const fresh = events.filter(({ id }) => !known.has(id));
    if (fresh.length === 0) to.tally.countEvents(counted, stored.map(toDuplicate));
    else await planRecord(to, { place, counted, fresh, last: stored.at(-1) });
  }
}

const toDuplicate = (event: JournalEvent): Appended => ({ outcome: "duplicate", event });

/** `last` is where an earlier import of the record was interrupted. */
async function planRecord(
  to: ImportContext,
  record: {
    place: string;
    counted: string;
    fresh: (SealedDraft & { id: string })[];
    last?: JournalEvent;
  },
) {
  const { place, counted, fresh, last } = record;
  if (last && last.payload === undefined) return to.tally.skip(REDACTED_EARLIER);
  for (const [at, { id, ...event }] of fresh.entries()) {
    await to.plan.yieldTurn();
    const follows = last && at === 0 ? [last.id] : undefined;
    const planned = toPlanned(to.plan, event, {
      counted,
      endsRecord: at === fresh.length - 1,
      follows,
    });
    const earlier = await to.plan.events.add(planned, event.identity && id);
    if (!earlier) continue;
    const both = [toSealedDraft(to.plan, earlier), event];
    await to.journal.check(to.reader, both).catch((error) => throwLocatedError(place, error));
  }
}

function throwLocatedError(place: string | undefined, error: unknown): never {
  const isRecords =
    error instanceof Fault && ["conflict", "invalid", "too_large"].includes(error.kind);
  throw place && isRecords ? error.reworded(`${place}: ${error.message}`) : error;
}

export function toPlanned(
  { eventTypes }: ImportPlan,
  { type, payload: _, sealed, ...envelope }: SealedDraft,
  role: Omit<PlannedEvent, "type" | "envelope" | "content">,
): PlannedEvent {
  if (!eventTypes.includes(type)) eventTypes.push(type);
  return { type: eventTypes.indexOf(type), envelope, content: sealed.content, ...role };
}

export function toSealedDraft({ eventTypes }: ImportPlan, planned: PlannedEvent): SealedDraft {
  const { envelope, content } = planned;
  const [type, payload] = [
    eventTypes[planned.type] as SealedDraft["type"],
    JSON.parse(content.body),
  ];
  return { type, payload, sealed: { payload, content }, ...envelope };
}
