import { Id, toBatches } from "@keelson/core-contracts";
import {
  definePortableTables,
  executeInSlices,
  type Reader,
  type StorePart,
  scan,
  type Transaction,
} from "@keelson/database";
import { z } from "zod";
import { Reach } from "./shared-record.js";

const SyncRow = z.strictObject({
  /** The id that every laptop knows the record by. */
  id: Id,
  /** Its id here. Only a message's differs, since that follows from its project's name. */
  local_id: Id,
  /** A JSON list of `KnownRevision`. */
  revisions: z.string(),
  is_erased: z.int(),
  reach: Reach.nullable(),
  /** It has arrived or changed, and has yet to be compared with this laptop's other memories. */
  is_unreconciled: z.int(),
});
export type SyncRow = z.infer<typeof SyncRow>;

export interface KnownRevision {
  readonly id: string;
  readonly after: readonly string[];
  readonly erased?: true;
  /** The version that holds it here, less the patch number, which only redaction raises. */
  readonly version?: string;
  /** A source's status changes with no new version. */
  readonly status?: string;
}

interface Tables {
  synced_records: SyncRow;
}

/** The records that have been in a sync folder. The rows hold ids alone, and must outlive an erasure to pass it on. */
export const syncPart: StorePart = {
  name: "sync",
  migrations: [
    {
      name: "create synced records",
      statements: ({ types: { key, integer } }) => [
        `create table synced_records (
          id ${key} not null primary key,
          local_id ${key} not null,
          revisions text not null,
          is_erased ${integer} not null,
          reach ${key},
          is_unreconciled ${integer} not null)`,
        "create index synced_records_by_local_id on synced_records (local_id)",
      ],
    },
  ],
  erase: async () => [],
  ...definePortableTables({ synced_records: { row: SyncRow, orderBy: ["id"] } }),
};

export const buildRow = (id: string, fields: Partial<SyncRow> = {}): SyncRow => ({
  id,
  local_id: id,
  revisions: "[]",
  is_erased: 0,
  reach: null,
  is_unreconciled: 0,
  ...fields,
});

/** Loads these rows, or every one. */
export async function loadRows(reader: Reader, ids?: readonly string[]) {
  const all = reader.tables<Tables>().selectFrom("synced_records").selectAll();
  const found = ids
    ? await executeInSlices(ids, (slice) => all.where("id", "in", slice))
    : scan(all, ["id"]);
  const rows = new Map<string, SyncRow>();
  for await (const row of found) rows.set(row.id, row);
  return rows;
}

/** Inserts rows. Of one that exists, only these columns change. */
export async function saveRows(
  tx: Transaction,
  rows: readonly SyncRow[],
  columns: readonly [keyof SyncRow, ...(keyof SyncRow)[]],
): Promise<void> {
  for await (const some of toBatches(rows, 500))
    await tx
      .tables<Tables>()
      .insertInto("synced_records")
      .values(some)
      .onConflict((conflict) =>
        conflict
          .column("id")
          .doUpdateSet(({ ref }) =>
            Object.fromEntries(columns.map((name) => [name, ref(`excluded.${name}`)])),
          ),
      )
      .execute();
}

/** Changes the rows of the records that have these ids here. */
export async function updateRows(
  tx: Transaction,
  localIds: readonly string[],
  changes: Partial<SyncRow>,
): Promise<void> {
  const update = tx.tables<Tables>().updateTable("synced_records").set(changes);
  await executeInSlices(localIds, (slice) => update.where("local_id", "in", slice));
}

export async function listUnreconciled(reader: Reader): Promise<string[]> {
  const rows = reader.tables<Tables>().selectFrom("synced_records").select("id").orderBy("id");
  return (await rows.where("is_unreconciled", "=", 1).execute()).map(({ id }) => id);
}
