import { shareLookups, toBatches } from "@keelson/core-contracts";
import { compileOnce, type Reader, scan } from "@keelson/database";
import { sql } from "kysely";
import { loadArchivedPayloads } from "../archive/segments.js";
import type { JournalEvent } from "../event.js";
import { type PayloadColumns, readBody } from "./payload-columns.js";
import type { ChainRow, Tables } from "./tables.js";

/**
 * Selects events with their payloads. The payload columns are null for an erased event, and for an
 * archived one until `loadArchivedPayloads` fills them in.
 */
export const selectEvents = (reader: Reader) =>
  reader
    .tables<Tables>()
    .selectFrom("events")
    .leftJoin("event_payloads", "event_id", "id")
    .selectAll("events")
    .select(["salt", "fingerprint", "body", "compressed", "segment"]);

const selectListed = compileOnce((reader, ids: unknown) =>
  selectEvents(reader).where(reader.dialect.isInList(sql.ref("id"), ids)),
);

const selectShared = shareLookups((reader: Reader, ids: readonly string[]) =>
  selectListed(reader, reader.dialect.listOf(ids)),
);

/** Reads the rows of these events, in no order and whatever their scope. */
export async function selectEventsById(reader: Reader, ids: readonly string[]) {
  const wanted = new Set(ids);
  return ids.length > 0 ? (await selectShared(reader, ids)).filter(({ id }) => wanted.has(id)) : [];
}

export type EventRow = Awaited<ReturnType<ReturnType<typeof selectEvents>["execute"]>>[number];

/** Every row of a selection, with its payload, in flat memory. */
export async function* scanEvents(
  reader: Reader,
  events: ReturnType<typeof selectEvents>,
  order: readonly (keyof EventRow)[],
) {
  for await (const rows of toBatches(scan(events, order), 500))
    yield* await loadArchivedPayloads(reader, rows);
}

export function toEvent(row: ChainRow, payload: unknown): JournalEvent {
  return {
    id: row.id,
    project: row.project,
    stream: row.stream,
    version: row.version,
    type: row.type,
    typeVersion: row.type_version,
    time: row.time,
    recordedAt: row.recorded_at,
    actor: row.actor,
    origin: row.origin,
    sensitivity: row.sensitivity,
    correlationId: row.correlation_id,
    causeId: row.cause_id,
    artifacts: row.artifacts === null ? [] : JSON.parse(row.artifacts),
    digest: row.digest,
    hash: row.hash,
    payload,
  };
}

export function parseEventRow(row: ChainRow & PayloadColumns): JournalEvent {
  const body = readBody(row);
  return toEvent(row, body === null ? undefined : JSON.parse(body));
}
