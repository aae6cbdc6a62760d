import { toBatches } from "@keelson/core-contracts";
import { isListed, type Reader, scan } from "@keelson/database";
import { sql } from "kysely";
import { buildDamagedFault, loadArchivedPayloads } from "../archive/segments.js";
import type { JournalEvent } from "../event.js";
import { isSettled, selectLastPosition } from "../following/commit-order.js";
import { hashFiling } from "../storage/filing-columns.js";
import { parseEventRow, selectEventsById, toEvent } from "../storage/select-events.js";
import type { Tables } from "../storage/tables.js";

/* Reading for erasure: whatever the scope, and in statements that are each short. */

/** Which events `journal.scan` goes through. */
export type ScanRange =
  /** All of a project's, by time. */
  | { readonly project: string }
  /** At least those that were committed since `journal.position` gave this. */
  | { readonly after: readonly number[] }
  /** The first of each of these streams. */
  | { readonly firstOf: readonly string[] }
  /** Those that have one of these correlation ids. */
  | { readonly correlatedWith: readonly string[] }
  /** At least those whose payload has this `endUser`, or one of these as its `conversation`. */
  | { readonly endUser?: string; readonly conversations: readonly string[] };

export type EventKey = Pick<JournalEvent, "id" | "project" | "stream" | "type">;

export interface ScanOptions {
  /** Picks the events to read from each batch, before any payload is read. */
  pick?(keys: EventKey[]): EventKey[] | Promise<EventKey[]>;
  /** Is told of each event whose payload cannot be read. The scan leaves those out. */
  onDamaged?(key: EventKey, fault: unknown): void;
}

const KEYS_PER_BATCH = 500;
const PAYLOADS_PER_READ = 50;

/** Reads the events of a range that still have their payloads. */
export async function* scanRange(
  reader: Reader,
  range: ScanRange,
  { pick = (keys) => keys, onDamaged }: ScanOptions = {},
): AsyncGenerator<JournalEvent> {
  for await (const keys of toBatches(listKeys(reader, range), KEYS_PER_BATCH))
    for await (const some of toBatches(await pick(keys), PAYLOADS_PER_READ)) {
      const ids = some.map(({ id }) => id);
      const rows = await loadArchivedPayloads(reader, await selectEventsById(reader, ids));
      for (const row of rows.sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id))) {
        let event = toEvent(row, undefined);
        try {
          event = parseEventRow(row);
          if (event.payload === undefined && row.segment) throw buildDamagedFault(row.segment);
        } catch (fault) {
          onDamaged?.(event, fault);
        }
        if (event.payload !== undefined) yield event;
      }
    }
}

async function* listKeys(reader: Reader, range: ScanRange): AsyncGenerator<EventKey> {
  const events = reader
    .tables<Tables>()
    .selectFrom("events")
    .select(["id", "project", "stream", "type", "seq"]);
  if ("project" in range) {
    yield* scan(events.select("time").where("project", "=", range.project), ["time", "seq"]);
  } else if ("after" in range) {
    const isLater = sql<boolean>`(commit_order, seq) > (${sql.join(range.after)})`;
    yield* scan(events.select("commit_order").where(isLater), ["commit_order", "seq"]);
  } else if ("firstOf" in range) {
    const firsts = events.where("version", "=", 1);
    yield* await firsts.where(isListed(reader, "stream", range.firstOf)).execute();
  } else if ("correlatedWith" in range) {
    for (const id of range.correlatedWith)
      yield* scan(events.select("time").where("correlation_id", "=", id), ["time", "seq"]);
  } else {
    const filed = events.innerJoin("event_payloads", "event_id", "id").select("event_id");
    const { endUser, conversations } = range;
    if (endUser !== undefined)
      yield* await filed.where("end_user", "=", hashFiling(endUser)).execute();
    for await (const some of toBatches(conversations.map(hashFiling), KEYS_PER_BATCH))
      yield* await filed.where("conversation", "in", some).execute();
    yield* scan(filed.where("is_filed", "is", null), ["event_id"]);
  }
}

/** Returns a place in the journal, after which is every event that has not been committed yet. */
export async function readPosition(reader: Reader): Promise<number[]> {
  const last = await selectLastPosition(reader).where(isSettled(reader)).executeTakeFirst();
  return last ? [last.commit_order, last.seq] : [0, 0];
}

/** Lists the unerased events of these streams that come after a version, so that a long stream can be erased in parts. */
export async function listStreamTails(reader: Reader, streams: readonly string[], after: number) {
  const tails = reader
    .tables<Tables>()
    .selectFrom("events")
    .innerJoin("event_payloads", "event_id", "id")
    .select("id")
    .where("version", ">", after)
    .orderBy("version", "desc");
  const ids: string[] = [];
  for await (const some of toBatches(streams, PAYLOADS_PER_READ))
    for (const { id } of await tails.where(isListed(reader, "stream", some)).execute())
      ids.push(id);
  return ids;
}
