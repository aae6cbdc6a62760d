import type { Transaction } from "@keelson/database";
import { type Erasure, executeInSlices, isAmong } from "@keelson/database";
import { REDACTED } from "../kind.js";
import type { Tables } from "../storage/tables.js";
import { isOneOf, type VersionKey } from "../storage/versions.js";

/** Erases the body of every version. The versions stay, as tombstones that references can name. */
export async function eraseArtifacts(
  tx: Transaction,
  { ids, projects = [] }: Erasure,
): Promise<string[]> {
  const tables = tx.tables<Tables>();
  // Without the lock, a version being written now would commit after the others were erased.
  const heads = tables
    .selectFrom("artifacts")
    .select("id")
    .orderBy("id")
    .modifyEnd(tx.dialect.rowLocks.exclusive);
  const locked = [
    ...(await executeInSlices(ids, (slice) => heads.where("id", "in", slice))),
    ...(await heads.where(isAmong("project", projects)).execute()),
  ].map(({ id }) => id);

  const versions = await executeInSlices(locked, (slice) =>
    tables.selectFrom("artifact_bodies").select(["id", "version"]).where("id", "in", slice),
  );
  await eraseVersions(tx, versions);
  return [...new Set(versions.map(({ id }) => id))].sort();
}

export async function eraseVersions(tx: Transaction, keys: readonly VersionKey[]): Promise<void> {
  const tables = tx.tables<Tables>();
  await executeInSlices(keys, (slice) =>
    tables
      .updateTable("artifact_versions")
      .set({ status: REDACTED })
      .where(isOneOf("artifact_versions", slice)),
  );
  await executeInSlices(keys, (slice) =>
    tables.deleteFrom("artifact_bodies").where(isOneOf("artifact_bodies", slice)),
  );
}
