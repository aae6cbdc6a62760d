import type { Reader, Transaction } from "@keelson/database";
import { executeInSlices, insertRows, isListed } from "@keelson/database";
import { sql } from "kysely";
import { retrievalFault } from "../faults.js";
import type { IndexTables } from "../storage/tables.js";
import { toSignature, toUnitVector, type VectorSpace } from "./space.js";
import { VECTORS } from "./vector-stores.js";

export interface UnembeddedEntry {
  readonly seq: number;
  readonly project: string;
  readonly id: string;
  readonly digest: string;
  /** The entry was indexed again with the same text, and that text's vectors are still stored. */
  readonly hasVectors: boolean;
}

/** The database's index can serve `<` and `>` but not `!=`, so callers query each side in turn. */
function selectUnembedded(reader: Reader, signature: string, side: "<" | ">") {
  return reader
    .tables<IndexTables>()
    .selectFrom("search_entries as e")
    .where("embedded_by", side, signature);
}

/**
 * Lists the entries that have words but no vector in this space: new entries first, then those that
 * another model embedded.
 */
export async function listUnembedded(
  reader: Reader,
  { model, dimensions }: VectorSpace,
  limit: number,
): Promise<UnembeddedEntry[]> {
  const signature = toSignature(model, dimensions);
  const isStored = sql<number>`(select count(*) from search_vectors v
    where v.id = e.id and v.digest = e.digest and v.signature = ${signature})`;
  for (const side of ["<", ">"] as const) {
    const rows = await selectUnembedded(reader, signature, side)
      .select(["seq", "project", "id", "digest", isStored.as("stored")])
      .orderBy("embedded_by")
      .limit(limit)
      .execute();
    if (rows.length > 0)
      return rows.map(({ stored, ...row }) => ({ ...row, hasVectors: stored > 0 }));
  }
  return [];
}

/** Counts the entries that `listUnembedded` would list, stopping at about `limit`. */
export async function countUnembedded(
  reader: Reader,
  { model, dimensions }: VectorSpace,
  limit: number,
  project?: string,
) {
  let count = 0;
  for (const side of ["<", ">"] as const) {
    const rows = selectUnembedded(reader, toSignature(model, dimensions), side)
      .select("project")
      .limit(limit);
    const own = project === undefined ? sql`` : sql`where project = ${project}`;
    count +=
      (
        await sql<{ n: number }>`select count(*) as n from (${rows}) as found ${own}`.execute(
          reader.tables(),
        )
      ).rows[0]?.n ?? 0;
  }
  return count;
}

/**
 * Stores each entry's vectors in place of any other model's. An entry that has been removed
 * meanwhile is skipped.
 */
export async function storeVectors(
  tx: Transaction,
  { model, dimensions }: VectorSpace,
  embedded: readonly (UnembeddedEntry & { readonly vectors: readonly ArrayLike<number>[] })[],
): Promise<void> {
  const signature = toSignature(model, dimensions);
  const store = VECTORS[tx.dialect.vectors];
  await store.prepare?.(tx, signature, dimensions);
  const tables = tx.tables<IndexTables>();

  // The update locks the rows against erasure, and against another process that is embedding them
  // too.
  const claimed = await tables
    .updateTable("search_entries")
    .set({ embedded_by: signature })
    .where(
      isListed(
        tx,
        "seq",
        embedded.map(({ seq }) => seq),
      ),
    )
    .where("embedded_by", "!=", signature)
    .returning("seq")
    .execute();
  const seqs = new Set(claimed.map(({ seq }) => seq));
  const own = [
    ...new Map(
      embedded.filter(({ seq }) => seqs.has(seq)).map((one) => [`${one.id} ${one.digest}`, one]),
    ).values(),
  ];

  const others = tables.deleteFrom("search_vectors").where("signature", "!=", signature);
  await executeInSlices(own, (slice) =>
    others.where(
      "id",
      "in",
      slice.map(({ id }) => id),
    ),
  );
  const rows = own.flatMap(({ project, id, digest, vectors }) =>
    vectors.map((vector) => {
      if (vector.length !== dimensions)
        throw retrievalFault(
          "vectors_invalid",
          "The embedder changed the size of its vectors midway.",
        );
      return { project, signature, id, digest, ...store.toColumns(toUnitVector(vector)) };
    }),
  );
  await insertRows(tx, "search_vectors", rows);
}

/** Deletes these records' vectors, except those of a text that is still indexed. */
export async function dropUnusedVectors(tx: Transaction, ids: readonly string[]): Promise<void> {
  const isUnused = sql<boolean>`not exists (
    select 1 from search_entries e where e.id = search_vectors.id and e.digest = search_vectors.digest)`;
  await executeInSlices(ids, (slice) =>
    tx.tables<IndexTables>().deleteFrom("search_vectors").where("id", "in", slice).where(isUnused),
  );
}
