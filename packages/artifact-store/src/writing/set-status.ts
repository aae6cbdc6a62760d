import type { Transaction } from "@keelson/database";
import { artifactFault } from "../faults.js";
import type { ArtifactKind } from "../kind.js";
import type { Tables } from "../storage/tables.js";
import { formatVersionKey, isOneOf, type VersionKey } from "../storage/versions.js";

/** Moves a version along its kind's lifecycle. Asking for the status that it has changes nothing. */
export async function setStatus(
  tx: Transaction,
  { kind, lifecycle }: ArtifactKind,
  key: VersionKey,
  status: string,
): Promise<void> {
  const tables = tx.tables<Tables>();
  const isIt = isOneOf("artifact_versions", [key]);
  const current = await tables
    .selectFrom("artifact_versions")
    .select("status")
    .where(isIt)
    .where("kind", "=", kind)
    .modifyEnd(tx.dialect.rowLocks.exclusive)
    .executeTakeFirst();
  if (!current)
    throw artifactFault("artifact_not_found", `There is no ${kind} ${formatVersionKey(key)}.`);
  if (current.status === status) return;

  const next = lifecycle[current.status] ?? [];
  if (!next.includes(status)) {
    const options = next.length > 0 ? `can only become ${next.join(" or ")}` : "that is final";
    const message = `${formatVersionKey(key)} cannot become ${status}: it is ${current.status}, and ${options}.`;
    throw artifactFault("status_change_refused", message);
  }
  await tables.updateTable("artifact_versions").set({ status }).where(isIt).execute();
}
