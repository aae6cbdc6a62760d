import { coreFault } from "@keelson/core-contracts";
import { lockProjects, type WriteContext } from "../deps.js";
import { memoryFault } from "../faults.js";
import { loadRecords, type StoredMemory, type StoredSource } from "../model/records.js";
import { mayReachEveryEndUser, requireRecord } from "../model/visibility.js";

/** Locks the projects of these records, so that what is read of them next stays true. */
export async function lockRecords(to: WriteContext, ids: readonly string[]): Promise<void> {
  const records = [...(await loadRecords(to, ids)).values()];
  await lockProjects(
    to,
    records.map(({ project }) => project),
  );
}

/**
 * Loads a memory or a source, and throws unless the caller may change it. An end user can read
 * shared records but not change them.
 */
export async function requireChangeable(
  to: WriteContext,
  id: string,
): Promise<StoredMemory | StoredSource> {
  const { caller } = to;
  let record = await requireRecord(to, id);
  // The id that a write returned goes on working after a sync has folded its record into another.
  for (const seen = new Set<string>(); record.kind !== "message" && !seen.has(record.id); ) {
    seen.add(record.id);
    if (record.status === "forgotten" && record.body.sameAs)
      record = await requireRecord(to, record.body.sameAs);
  }
  if (record.kind === "message") {
    throw memoryFault(
      "change_refused",
      `${id} is a message, which stays as it was said. It can be redacted.`,
    );
  }
  if (record.body.endUser !== caller.onBehalfOf?.endUser && !mayReachEveryEndUser(caller)) {
    throw coreFault("scope_denied", `${id} is shared, so one end user cannot change it.`);
  }
  return record;
}

export async function requireChangeableMemory(to: WriteContext, id: string, revision?: number) {
  const record = await requireChangeable(to, id);
  if (record.kind !== "memory") {
    const advice = "Change its file and import it again, or forget it.";
    throw memoryFault("change_refused", `${id} is a source, and not a memory. ${advice}`);
  }
  if (revision !== undefined && revision !== record.body.revision) {
    throw memoryFault("revision_stale", `${id} changed after you read it. Read it again.`);
  }
  return record;
}
