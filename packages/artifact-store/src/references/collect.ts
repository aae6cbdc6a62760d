import type { Transaction } from "@keelson/database";
import { executeInSlices, isAmong } from "@keelson/database";
import { sql } from "kysely";
import type { ArtifactKind } from "../kind.js";
import type { Tables } from "../storage/tables.js";
import { formatVersionKey, isOneOf, type VersionKey } from "../storage/versions.js";
import { release } from "./holds.js";

export interface CollectOptions {
  /** Leave versions that were written at or after this time. */
  readonly before?: number;
  /** Delete no more than this many. */
  readonly limit?: number;
}

const isUnreferenced = sql<boolean>`not exists (
  select 1 from artifact_references r
  where r.id = artifact_versions.id and r.version = artifact_versions.version)`;

/**
 * Deletes collectable versions that nothing refers to. It repeats, since each deletion can leave
 * other versions unreferenced.
 */
export async function collect(
  kinds: readonly ArtifactKind[],
  tx: Transaction,
  { before = Number.MAX_SAFE_INTEGER, limit = Number.MAX_SAFE_INTEGER }: CollectOptions = {},
): Promise<VersionKey[]> {
  const tables = tx.tables<Tables>();
  const candidates = tables
    .selectFrom("artifact_versions")
    .select(["id", "version"])
    .where((eb) =>
      eb.or(
        kinds.map((kind) => eb("kind", "=", kind.kind).and(isAmong("status", kind.collectable))),
      ),
    )
    .where("created_at", "<", before)
    .where(isUnreferenced)
    .modifyEnd(tx.dialect.rowLocks.exclusiveOrSkip);

  let collected: VersionKey[] = [];
  for (;;) {
    // References are checked again under the lock, since one may have committed after the candidates were
    // read.
    const deleted = await executeInSlices(
      await candidates.limit(limit - collected.length).execute(),
      (slice) =>
        tables
          .deleteFrom("artifact_versions")
          .where(isOneOf("artifact_versions", slice))
          .where(isUnreferenced)
          .returning(["id", "version"]),
    );
    if (deleted.length === 0)
      return collected.sort((a, b) => (formatVersionKey(a) < formatVersionKey(b) ? -1 : 1));

    for (const table of ["artifact_bodies", "artifact_capabilities"] as const) {
      await executeInSlices(deleted, (slice) =>
        tables.deleteFrom(table).where(isOneOf(table, slice)),
      );
    }
    await release(tx, deleted.map(formatVersionKey));
    collected = collected.concat(deleted);
  }
}
