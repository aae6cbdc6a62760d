import { type Erasure, inSlices, type Transaction } from "@keelson/database";
import { REDACTED } from "../kind.js";
import type { Tables } from "../storage/tables.js";

/** Erases the body of every version. The versions stay, as tombstones that references can name. */
export async function erase(tx: Transaction, { ids }: Erasure): Promise<string[]> {
  const tables = tx.tables<Tables>();
  // Without the lock, a version being written now would commit after the others were erased.
  await inSlices(ids, (slice) =>
    tables
      .selectFrom("artifacts")
      .select("id")
      .where("id", "in", slice)
      .orderBy("id")
      .modifyEnd(tx.dialect.rowLocks.exclusive),
  );
  await inSlices(ids, (slice) =>
    tables.updateTable("artifact_versions").set({ status: REDACTED }).where("id", "in", slice),
  );
  const erased = await inSlices(ids, (slice) =>
    tables.deleteFrom("artifact_bodies").where("id", "in", slice).returning("id"),
  );
  return [...new Set(erased.map(({ id }) => id))].sort();
}
