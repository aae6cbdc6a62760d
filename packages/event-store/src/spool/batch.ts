import { FULL_GRANT, type IdGenerator, parse } from "@keelson/core-contracts";
import { applyRowChange, type RowChange, type Transaction } from "@keelson/database";
import { deriveEventId, type EventDraft, type JournalEvent } from "../event.js";
import { journalFault } from "../faults.js";
import type { Journal } from "../journal.js";
import type { ErasureLabels } from "./erasure-notices.js";

/** One transaction's writes, as data. */
export interface Batch<Event = EventDraft> {
  /** Batches with one subject, such as a run, are written in the order in which they were given. */
  readonly subject: string;
  /** Is made first. If it touches no row, nothing else is written. */
  readonly guard?: RowChange;
  readonly events?: readonly Event[];
  readonly changes?: readonly RowChange[];
  /** The id of an event, such as a run's start. If that has been erased, only `ifErased` is written. */
  readonly root?: string;
  readonly ifErased?: readonly Event[];
  /** Whose it is. If an erasure has chosen by these since it was kept, only `ifErased` is written. */
  readonly labels?: ErasureLabels;
  /** The ids of those of its events that are erased as they are written. */
  readonly erase?: readonly string[];
  /** Work that only the runtime can do, in place of events and changes. It must be safe to repeat. */
  readonly task?: unknown;
}

/** A draft as JSON. It has an identity, so appending it a second time writes nothing. */
export interface KeptDraft extends Omit<EventDraft, "type"> {
  readonly type: string;
  readonly typeVersion: number;
  readonly identity: string;
  readonly time: number;
}

/** Gives each draft an identity, so that a write whose outcome is unknown is safe to repeat. */
export const identifyDrafts = (drafts: readonly EventDraft[], ids: IdGenerator) =>
  drafts.map((draft) => (draft.identity ? draft : { ...draft, identity: ids("evt") }));

/** Checks each payload, since nobody could be told of a mistake when the batch is written. */
export function toKeptBatch(batch: Batch, now: number, ids: IdGenerator): Batch<KeptDraft> {
  const keep = (drafts: readonly EventDraft[] = []) =>
    drafts.map(({ type, payload, identity = ids("evt"), time = now, ...envelope }) => ({
      ...envelope,
      identity,
      time,
      type: type.type,
      typeVersion: type.version,
      payload: parse(type.payload, payload, `${type.type} payload`),
    }));
  return { ...batch, events: keep(batch.events), ifErased: keep(batch.ifErased) };
}

/** Throws `event_type_undeclared` if the batch is for a process that knows more types. */
export function restoreBatch({ events: types }: Journal, kept: Batch<KeptDraft>): Batch {
  const restore = (drafts: readonly KeptDraft[] = []) =>
    drafts.map(({ typeVersion, ...draft }) => {
      const type = types.find((one) => one.type === draft.type && one.version === typeVersion);
      if (type) return { ...draft, type };
      throw journalFault("event_type_undeclared", `${draft.type} is not declared here.`);
    });
  return { ...kept, events: restore(kept.events), ifErased: restore(kept.ifErased) };
}

/** The event as it will be read, but for its place in the chain. Its `version` is above any stored one. */
export const previewEvent = (draft: KeptDraft, version: number): JournalEvent => {
  const { identity, sensitivity = "internal", causeId = null, artifacts = [], ...rest } = draft;
  const id = deriveEventId(draft.project, identity);
  const { correlationId = id, time: recordedAt } = draft;
  const unchained = { digest: "", hash: "", version, recordedAt };
  return { ...rest, ...unchained, id, sensitivity, causeId, artifacts, correlationId };
};

export const toErasedBatch = ({ subject, ifErased }: Batch): Batch => ({
  subject,
  events: ifErased,
});

/** Rolls back a batch whose root has been erased. */
export class RootErased extends Error {}

/**
 * Writes a batch, unless its events show that it has been written before. False if its guard fails.
 * For a batch that `isLate`, a root that was never written counts as erased.
 */
export async function applyBatch(journal: Journal, tx: Transaction, batch: Batch, isLate = false) {
  const { guard, events = [], changes = [], root, erase = [] } = batch;
  if (guard && !(await applyRowChange(tx, guard))) return false;
  const appended = await journal.append(tx, events, { firstStands: true });
  // Asked while the append holds the stream's lock, so that a redaction cannot come between.
  const [found] = root ? (await journal.find(tx, FULL_GRANT, [root])).values() : [];
  if (root && (found || isLate) && found?.payload === undefined) throw new RootErased();
  const added = appended.flatMap(({ outcome, event }) => (outcome === "appended" ? event : []));
  if (events.length === 0 || added.length > 0)
    for (const change of changes) await applyRowChange(tx, change);
  for (const { id, actor } of added.filter((event) => erase.includes(event.id)))
    await journal.part.erase(tx, { ids: [id], actor, reason: "It was erased while in a spool." });
  return true;
}
