import { gunzipSync, gzipSync } from "node:zlib";
import { sha256 } from "@keelson/core-contracts/internal";
import type { Reader, Transaction } from "@keelson/database";
import { isListed } from "@keelson/database/internal";
import { journalFault } from "../faults.js";
import type { Tables } from "../storage/tables.js";

/*
 * A segment is gzipped JSON, in base64: a list of [event id, salt, payload's text]. It needs no hash
 * of its own, since the chain has each payload's digest.
 */
export type Member = [id: string, salt: string, body: string];

export const pack = (members: readonly Member[]) =>
  gzipSync(JSON.stringify(members)).toString("base64");

/** One that is damaged has no members, and `verify` names their events. */
export async function membersOf(reader: Reader, id: string): Promise<Member[]> {
  const segments = reader.tables<Tables>().selectFrom("event_segments");
  const { packed = "" } =
    (await segments.select("packed").where("id", "=", id).executeTakeFirst()) ?? {};
  try {
    return JSON.parse(gunzipSync(Buffer.from(packed, "base64")).toString());
  } catch {
    return [];
  }
}

export const damaged = (segment: string) =>
  journalFault(
    "segment_damaged",
    `The archive's segment ${segment} cannot be read. Restore the store from a backup, or erase all of its events.`,
  );

export const contentOf = ([, salt, body]: Member) => ({ salt, body, fingerprint: sha256(body) });

const storedContent = (reader: Reader, id: string) =>
  reader
    .tables<Tables>()
    .selectFrom("event_payloads")
    .select(["salt", "fingerprint", "body"])
    .where("event_id", "=", id)
    .executeTakeFirst();

type Row = { id: string } & Omit<Tables["event_payloads"], "event_id">;

/** Fills in the payloads that are archived, so that no reader has to know. */
export async function thawed<Rows extends Row[]>(reader: Reader, rows: Rows): Promise<Rows> {
  for (const segment of new Set(rows.flatMap((row) => row.segment ?? []))) {
    const members = new Map((await membersOf(reader, segment)).map((one) => [one[0], one]));
    for (const row of rows) {
      if (row.segment !== segment) continue;
      const member = members.get(row.id);
      // It may have been restored since its row was read.
      Object.assign(row, member ? contentOf(member) : await storedContent(reader, row.id));
    }
  }
  return rows;
}

/** Before any payload is moved, replaced or deleted. */
export const lockArchive = (tx: Transaction) => tx.lock("archive");

/** Rewrites the segments that these rows have left, without what is no longer theirs. */
export async function prune(tx: Transaction, left: readonly { segment: string | null }[]) {
  const tables = tx.tables<Tables>();
  for (const id of new Set(left.flatMap(({ segment }) => segment ?? []))) {
    const members = await membersOf(tx, id);
    const inIt = tables.selectFrom("event_payloads").select("event_id").where("segment", "=", id);
    // The others' payloads may yet be recovered from it.
    if (members.length === 0 && (await inIt.limit(1).executeTakeFirst())) throw damaged(id);
    const rows = await inIt
      .where(
        isListed(
          tx,
          "event_id",
          members.map(([event]) => event),
        ),
      )
      .execute();
    const staying = new Set(rows.map((row) => row.event_id));
    const kept = members.filter(([event]) => staying.has(event));
    await (kept.length === 0
      ? tables.deleteFrom("event_segments").where("id", "=", id)
      : tables
          .updateTable("event_segments")
          .set({ packed: pack(kept), events: kept.length })
          .where("id", "=", id)
    ).execute();
  }
}
