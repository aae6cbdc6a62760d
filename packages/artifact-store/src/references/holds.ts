import type { ArtifactRef } from "@keelson/core-contracts";
import type { Reader, Transaction } from "@keelson/database";
import { executeInSlices, insertRows } from "@keelson/database";
import { artifactFault } from "../faults.js";
import type { Tables } from "../storage/tables.js";
import { formatVersionKey, isOneOf, type VersionKey } from "../storage/versions.js";

export interface ArtifactHold {
  /** An event's id, or an artifact's `id@version`. */
  readonly holder: string;
  readonly project: string;
  readonly artifact: ArtifactRef;
}

/** Records references, each of which must match a stored version of the holder's own project. */
export async function hold(tx: Transaction, holds: readonly ArtifactHold[]): Promise<void> {
  const tables = tx.tables<Tables>();
  const stored = await executeInSlices(holds, (slice) =>
    tables
      .selectFrom("artifact_versions")
      .select(["id", "version", "digest", "project"])
      .where(
        isOneOf(
          "artifact_versions",
          slice.map(({ artifact }) => artifact),
        ),
      )
      // This lock waits for a collection that is under way, and makes a later collection skip these rows.
      .modifyEnd(tx.dialect.rowLocks.againstDelete),
  );
  const byName = new Map(stored.map((row) => [formatVersionKey(row), row]));

  const rows = holds.map(({ holder, project, artifact }) => {
    const found = byName.get(formatVersionKey(artifact));
    if (found?.project === project && found.digest === artifact.digest) {
      return { holder, id: found.id, version: found.version, digest: found.digest };
    }
    const message = `This project has no artifact ${formatVersionKey(artifact)} with that digest.`;
    throw artifactFault("artifact_not_found", message);
  });
  await insertRows(tx, "artifact_references", rows, "on conflict do nothing");
}

export async function release(tx: Transaction, holders: readonly string[]): Promise<void> {
  await executeInSlices(holders, (slice) =>
    tx.tables<Tables>().deleteFrom("artifact_references").where("holder", "in", slice),
  );
}

export async function listHolders(reader: Reader, key: VersionKey): Promise<string[]> {
  const rows = await reader
    .tables<Tables>()
    .selectFrom("artifact_references")
    .select("holder")
    .where(isOneOf("artifact_references", [key]))
    .orderBy("holder")
    .execute();
  return rows.map(({ holder }) => holder);
}
