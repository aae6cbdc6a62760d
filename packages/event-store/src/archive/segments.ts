import { gunzipSync, gzipSync } from "node:zlib";
import { isListed, type Reader, type Transaction } from "@keelson/database";
import { journalFault } from "../faults.js";
import type { PayloadColumns } from "../storage/payload-columns.js";
import type { Tables } from "../storage/tables.js";

/*
 * A segment is gzipped JSON, in base64: a list of [event id, salt, payload's text]. It needs no hash
 * of its own, since the chain has each payload's digest.
 */
export type SegmentEntry = [id: string, salt: string, body: string];

/**
 * Room for the largest payload, of 16 MiB, escaped once more and after a segment's worth of others.
 * A segment can come from an imported file, so its size is not taken on trust.
 */
const MAX_SEGMENT_BYTES = 64 * 1024 * 1024;

export const packSegment = (members: readonly SegmentEntry[]) =>
  gzipSync(JSON.stringify(members)).toString("base64");

/** Reads a segment's entries. A damaged segment gives none, and `verify` then names the events that it held. */
export async function readSegment(reader: Reader, id: string): Promise<SegmentEntry[]> {
  const segments = reader.tables<Tables>().selectFrom("event_segments");
  const { packed = "" } =
    (await segments.select("packed").where("id", "=", id).executeTakeFirst()) ?? {};
  try {
    const json = gunzipSync(Buffer.from(packed, "base64"), { maxOutputLength: MAX_SEGMENT_BYTES });
    return JSON.parse(json.toString());
  } catch {
    return [];
  }
}

export const buildDamagedFault = (segment: string) =>
  journalFault(
    "segment_damaged",
    `The archive's segment ${segment} cannot be read. Restore the store from a backup, or erase all of its events.`,
  );

/** An SQL condition for the payload rows of these entries. */
export function isInSegment(reader: Reader, members: readonly SegmentEntry[]) {
  const ids = members.map(([event]) => event);
  return isListed(reader, "event_id", ids);
}

const readStoredContent = (reader: Reader, id: string) =>
  reader
    .tables<Tables>()
    .selectFrom("event_payloads")
    .select(["salt", "fingerprint", "body", "compressed"])
    .where("event_id", "=", id)
    .executeTakeFirst();

type RowWithPayload = PayloadColumns & { id: string; segment: string | null };

/** Fills in the rows' archived payloads, in place, so that readers need not know about the archive. */
export async function loadArchivedPayloads<Rows extends RowWithPayload[]>(
  reader: Reader,
  rows: Rows,
): Promise<Rows> {
  for (const segment of new Set(rows.flatMap((row) => row.segment ?? []))) {
    const members = new Map((await readSegment(reader, segment)).map((one) => [one[0], one]));
    for (const row of rows) {
      if (row.segment !== segment) continue;
      const member = members.get(row.id);
      // The segment may have been restored since the row was read.
      Object.assign(
        row,
        member ? { salt: member[1], body: member[2] } : await readStoredContent(reader, row.id),
      );
    }
  }
  return rows;
}

/** Take this lock before moving, replacing or deleting any payload. */
export const lockArchive = (tx: Transaction) => tx.lock("archive");

/**
 * Rewrites the segments that the `left` rows were in, dropping each payload that has been erased,
 * replaced or restored.
 */
export async function pruneSegments(tx: Transaction, left: readonly { segment: string | null }[]) {
  const tables = tx.tables<Tables>();
  for (const id of new Set(left.flatMap(({ segment }) => segment ?? []))) {
    const members = await readSegment(tx, id);
    const stillArchived = tables
      .selectFrom("event_payloads")
      .select("event_id")
      .where("segment", "=", id);
    // A damaged segment is kept while events still point to it, because their payloads may yet be recovered.
    if (members.length === 0 && (await stillArchived.limit(1).executeTakeFirst()))
      throw buildDamagedFault(id);
    const rows = await stillArchived.where(isInSegment(tx, members)).execute();
    const staying = new Set(rows.map((row) => row.event_id));
    const kept = members.filter(([event]) => staying.has(event));
    await (kept.length === 0
      ? tables.deleteFrom("event_segments").where("id", "=", id)
      : tables
          .updateTable("event_segments")
          .set({ packed: packSegment(kept), events: kept.length })
          .where("id", "=", id)
    ).execute();
  }
}
