import { isTrustedOrigin } from "@keelson/core-contracts";
import type { WriteContext } from "../deps.js";
import { createPersonRequiredFault } from "../faults.js";
import { isProtected } from "../knowing/witnesses.js";
import { describesProject } from "../model/labels.js";
import type { StoredMemory, StoredSource } from "../model/records.js";
import { isAuthor, mayReview } from "../model/visibility.js";
import { isOwnPersonalProject } from "../scopes/personal-projects.js";
import { getCurrentStatus, revise } from "../writing/revise.js";
import { writeSourceStatus } from "../writing/write.js";
import { lockRecords, requireChangeable, requireChangeableMemory } from "./changeable.js";
import { undo } from "./undo.js";

export interface ManageRequest {
  readonly action: "forget" | "expire" | "undo";
  readonly ids: readonly string[];
  readonly reason?: string;
  readonly revision?: number;
}

/**
 * Changes all of the records or none. A record that is already in the requested state is left
 * alone.
 */
export async function manage(to: WriteContext, { action, ids, reason, revision }: ManageRequest) {
  await lockRecords(to, ids);
  for (const id of new Set(ids)) {
    const record = await requireChangeable(to, id);
    if (record.kind === "source" && action !== "expire") {
      await manageSource(to, record, action, reason);
      continue;
    }
    const memory = await requireChangeableMemory(to, id, revision);
    if (action === "undo") await undo(to, memory, reason);
    else await retire(to, memory, action, reason);
  }
}

export async function retire(
  to: WriteContext,
  memory: StoredMemory,
  action: "forget" | "expire",
  reason?: string,
): Promise<void> {
  const now = to.now();
  if (getCurrentStatus(memory, now) === (action === "forget" ? "forgotten" : "stale")) return;
  if (!mayRetire(to, memory, action)) throw createPersonRequiredFault(action, memory.id);
  await revise(to, memory, action, reason, action === "expire" ? { validUntil: now } : {});
}

/** An agent may retire untrusted memories and its own proposals, and may close any open loop. */
export function mayRetire(
  { caller }: WriteContext,
  memory: StoredMemory,
  action: "forget" | "expire",
) {
  const { status, body } = memory;
  if (mayReview(caller) || isOwnPersonalProject(caller, memory.project)) return true;
  if (status === "candidate" || status === "rejected") {
    return status === "candidate" && isAuthor(caller, memory);
  }
  if (action === "expire" && body.type === "open_loop") return true;
  return !isProtected(memory) && !describesProject(body.type);
}

async function manageSource(
  to: WriteContext,
  source: StoredSource,
  action: "forget" | "undo",
  reason?: string,
): Promise<void> {
  if ((source.status === "forgotten") === (action === "forget")) return;
  const isOwnNote =
    action === "forget" && isAuthor(to.caller, source) && !isTrustedOrigin(source.origin);
  if (!mayReview(to.caller) && !isOwnNote) throw createPersonRequiredFault(action, source.id);
  await writeSourceStatus(to, source, action === "forget" ? "forgotten" : "active", reason);
}
