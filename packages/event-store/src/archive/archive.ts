import { isListed, type Reader, type Transaction } from "@keelson/database";
import { sql } from "kysely";
import { journalFault } from "../faults.js";
import type { WriteDeps } from "../ports.js";
import { readBody, toPayloadColumns } from "../storage/payload-columns.js";
import { selectEvents } from "../storage/select-events.js";
import type { Tables } from "../storage/tables.js";
import {
  isInSegment,
  lockArchive,
  packSegment,
  pruneSegments,
  readSegment,
  type SegmentEntry,
} from "./segments.js";

/** Segments are kept small, because reading one payload unpacks its whole segment. */
const SEGMENT_CHARACTERS = 500_000;

/** A compressed group of archived payloads. `since` and `until` are the times of its first and last events. */
export interface ArchiveSegment {
  readonly id: string;
  readonly project: string;
  readonly events: number;
  readonly bytes: number;
  readonly since: number;
  readonly until: number;
}

/** Moves these events' payloads into segments, and returns how many it moved. Archived and erased ones are skipped. */
export async function archivePayloads(
  { ids }: WriteDeps,
  tx: Transaction,
  project: string,
  events: readonly string[],
) {
  await lockArchive(tx);
  const rows = await selectEvents(tx)
    .where(isListed(tx, "id", events))
    .where(sql<boolean>`project || '' = ${project} and salt is not null`)
    .orderBy("stream")
    .orderBy("version")
    .execute();

  const tables = tx.tables<Tables>();
  for (let next = 0; next < rows.length; ) {
    const [members, times]: [SegmentEntry[], number[]] = [[], []];
    for (let size = 0, row = rows[next]; row && size < SEGMENT_CHARACTERS; row = rows[++next]) {
      const body = readBody(row) ?? "";
      members.push([row.id, row.salt ?? "", body]);
      times.push(row.time);
      size += body.length;
    }
    const [id, since, until] = [ids("seg"), Math.min(...times), Math.max(...times)];
    await tables
      .insertInto("event_segments")
      .values({ id, project, since, until, events: members.length, packed: packSegment(members) })
      .execute();
    await tables
      .updateTable("event_payloads")
      .set({ segment: id, salt: null, fingerprint: null, body: null, compressed: null })
      .where(isInSegment(tx, members))
      .execute();
  }
  return rows.length;
}

/** Moves a segment's payloads back out of the archive, and returns how many it moved. */
export async function restoreSegment(tx: Transaction, segment: string): Promise<number> {
  await lockArchive(tx);
  const members = await readSegment(tx, segment);
  if (members.length === 0)
    throw journalFault(
      "segment_not_found",
      `There is no segment ${segment}, or it is damaged. See: keelson verify`,
    );
  for (const [event, salt, body] of members) {
    await tx
      .tables<Tables>()
      .updateTable("event_payloads")
      .set({ ...toPayloadColumns({ salt, body }), segment: null })
      .where("event_id", "=", event)
      .where("segment", "=", segment)
      .execute();
  }
  await pruneSegments(tx, [{ segment }]);
  return members.length;
}

/** Lists the archive's segments, oldest first. */
export const listSegments = (reader: Reader): Promise<ArchiveSegment[]> =>
  reader
    .tables<Tables>()
    .selectFrom("event_segments")
    .select(["id", "project", "events", "since", "until", sql<number>`length(packed)`.as("bytes")])
    .orderBy("since")
    .orderBy("id")
    .execute();
