import { isTrustedOrigin } from "@keelson/core-contracts";
import type { WriteContext } from "../deps.js";
import { createPersonRequiredFault, memoryFault } from "../faults.js";
import { facet } from "../indexing/facets.js";
import { browseMemories } from "../indexing/find.js";
import type { MemoryBody } from "../model/kinds.js";
import { describesProject } from "../model/labels.js";
import {
  applyValidTime,
  type LifecycleMove,
  type MemoryStatus,
  planTransition,
} from "../model/lifecycle.js";
import { loadMemories, type StoredMemory } from "../model/records.js";
import { isInScope, mayReview } from "../model/visibility.js";
import { isOwnPersonalProject } from "../scopes/personal-projects.js";
import { type RecordLabels, writeMemory } from "./write.js";

export type MemoryChanges = Partial<MemoryBody> & Partial<Omit<RecordLabels, "project">>;

export const getCurrentStatus = ({ status, body }: StoredMemory, now: number) =>
  applyValidTime(status, body.validUntil, now);

/** The status that a move leads to. Throws if the lifecycle has no such move. */
export function requireMove(
  { now }: WriteContext,
  memory: StoredMemory,
  move: LifecycleMove,
): MemoryStatus {
  const from = getCurrentStatus(memory, now());
  const next = planTransition(from, move);
  if (next.allowed) return next.to;
  const instead = [...next.instead.filter((other) => other !== "corroborate"), "undo"].join(", ");
  throw memoryFault(
    "change_refused",
    `Cannot ${move} ${memory.id}: it is ${from}. You can ${instead}.`,
  );
}

/** Applies one lifecycle move, as a new revision that records the reason. */
export async function revise(
  to: WriteContext,
  memory: StoredMemory,
  action: LifecycleMove,
  reason: string | undefined,
  changes: MemoryChanges = {},
): Promise<StoredMemory> {
  const { id, project, version, body: was } = memory;
  const { origin = memory.origin, sensitivity = memory.sensitivity, ...said } = changes;
  const reached = requireMove(to, memory, action);
  // An edit can move the end of its valid time, and so decide whether it is stale.
  const isTimed = action === "edit" && reached === "stale";
  const status = isTimed
    ? applyValidTime("active", { ...was, ...said }.validUntil, to.now())
    : reached;
  const body: MemoryBody = {
    ...was,
    ...said,
    waiting: status === "candidate" ? was.waiting : undefined,
    revision: was.revision + 1,
    change: { action, reason },
    // Undo skips a corroboration, and reverts the change before it.
    undo:
      action === "corroborate"
        ? was.undo
        : { to: version, status: memory.status, by: to.caller.entityId },
  };
  if (action !== "corroborate") await withdrawConsolidations(to, memory);
  return writeMemory(to, { id, project, status, origin, sensitivity, body }, memory);
}

/**
 * A proposal to merge memories repeats one of them, so it is withdrawn when any of them changes.
 */
async function withdrawConsolidations(to: WriteContext, { id, project, status }: StoredMemory) {
  if (status !== "active") return;
  const facets = [[facet.cites(id)], [facet.status("candidate")]];
  for (const proposal of await browseMemories(to, { project, facets }))
    if (proposal.body.waiting === "consolidation")
      await revise(to, proposal, "forget", `${id} has changed.`);
}

/**
 * Retires what a memory replaces, now that it is active. It takes a reviewer to retire a trusted
 * memory, unless that is among the writer's `own`.
 */
export async function retireReplaced(
  to: WriteContext,
  memory: StoredMemory,
  reason?: string,
  own: readonly string[] = [],
) {
  const { type, supersedes, endUser, validFrom } = memory.body;
  const facets = [[facet.type(type)], [facet.status("active")]];
  const earlier = describesProject(type)
    ? await browseMemories(to, { project: memory.project, facets, everyEndUser: true })
    : [];

  for (const old of await loadMemories(to, [...supersedes, ...earlier.map(({ id }) => id)])) {
    const isOthers = old.body.endUser !== endUser || !isInScope(to.caller, old);
    if (old.id === memory.id || isOthers || !planTransition(old.status, "supersede").allowed)
      continue;
    const isOwn = own.includes(old.id) || isOwnPersonalProject(to.caller, old.project);
    if (isTrustedOrigin(old.origin) && !mayReview(to.caller) && !isOwn)
      throw createPersonRequiredFault("supersede", old.id);
    const end = Math.min(old.body.validUntil ?? validFrom, validFrom);
    const changes = { supersededBy: memory.id, validUntil: end };
    await revise(to, old, "supersede", reason, changes);
  }
}
