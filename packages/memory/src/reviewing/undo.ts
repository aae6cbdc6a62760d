import { isOwnActor, isTrustedOrigin } from "@keelson/core-contracts";
import type { WriteContext } from "../deps.js";
import { createPersonRequiredFault, memoryFault } from "../faults.js";
import { facet } from "../indexing/facets.js";
import { browseMemories } from "../indexing/find.js";
import { describesProject } from "../model/labels.js";
import { isRecallable } from "../model/lifecycle.js";
import { loadMemories, loadVersion, type StoredMemory } from "../model/records.js";
import { isAuthor, isInScope, mayReview } from "../model/visibility.js";
import { retireReplaced, revise } from "../writing/revise.js";
import { writeMemory } from "../writing/write.js";

/**
 * Reverts a memory's last change, as a new revision. If only its creation is left, the memory is
 * forgotten. Undoing either side of a replacement reverts both sides.
 */
export async function undo(to: WriteContext, memory: StoredMemory, reason?: string): Promise<void> {
  const { supersededBy } = memory.body;
  const [replacement] = await loadMemories(
    to,
    memory.status === "superseded" && supersededBy ? [supersededBy] : [],
  );
  // A statement that arrived after its replacement is no part of that one's creation.
  const isOneChange =
    replacement?.body.supersedes.includes(memory.id) || describesProject(memory.body.type);
  if (
    !replacement ||
    !isOneChange ||
    !isRecallable(replacement.status) ||
    !isInScope(to.caller, replacement)
  ) {
    return syncReplaced(to, memory, await revertLastChange(to, memory, reason), reason);
  }
  if (replacement.status === "superseded") {
    const message = `${memory.id} was replaced by ${replacement.id}, and that in turn. Undo that one first.`;
    throw memoryFault("change_refused", message);
  }

  await revertLastChange(to, memory, reason);
  const step = replacement.body.change.action === "accept" ? revertLastChange : undoCreation;
  await syncReplaced(to, replacement, await step(to, replacement, reason), reason);
}

/** Retires or restores the memories that this one replaces, to match its new status. */
async function syncReplaced(
  to: WriteContext,
  before: StoredMemory,
  after: StoredMemory,
  reason?: string,
) {
  if (!isRecallable(before.status))
    return isRecallable(after.status) ? retireReplaced(to, after, reason) : undefined;
  const dropped = before.body.supersedes.filter((id) => !after.body.supersedes.includes(id));
  const isGone =
    !isRecallable(after.status) ||
    (describesProject(before.body.type) && after.body.type !== before.body.type);
  if (!isGone && dropped.length === 0) return;

  const request = {
    project: before.project,
    facets: [[facet.status("superseded")]],
    everyEndUser: true,
  };
  for (const old of await browseMemories(to, request)) {
    if (old.body.supersededBy === before.id && (isGone || dropped.includes(old.id)))
      await revertLastChange(to, old, reason);
  }
}

async function revertLastChange(to: WriteContext, memory: StoredMemory, reason?: string) {
  const { id, project, body: was } = memory;
  if (!was.undo) return undoCreation(to, memory, reason);
  if (!mayReview(to.caller) && !isOwnActor(to.caller, was.undo.by))
    throw createPersonRequiredFault("undo", id);

  const earlier = (await loadVersion(to, memory, was.undo.to)) ?? restorePreviousStatus(memory);
  if (!earlier || !isInScope(to.caller, earlier)) {
    const message = `What ${id} said before has been redacted, or is closed to this key. Correct it instead.`;
    throw memoryFault("change_refused", message);
  }
  const { status, origin, sensitivity } = earlier;
  const body = {
    ...earlier.body,
    revision: was.revision + 1,
    change: { action: "undo", reason } as const,
  };
  return writeMemory(to, { id, project, status, origin, sensitivity, body }, memory);
}

/**
 * Rebuilds the previous revision if redaction has erased it. That is possible only when the last
 * change was to the status.
 */
function restorePreviousStatus(memory: StoredMemory): StoredMemory | undefined {
  const { undo, change, validUntil, supersededBy } = memory.body;
  if (!undo || !["forget", "reject", "expire", "supersede"].includes(change.action))
    return undefined;
  const hadEnded =
    undo.status === "stale" ||
    undo.status === "superseded" ||
    ["forget", "reject"].includes(change.action);
  const ended = hadEnded
    ? { validUntil, supersededBy: undo.status === "superseded" ? supersededBy : undefined }
    : {};
  const waiting = undo.status === "candidate" ? "proposed" : undefined;
  const body = {
    ...memory.body,
    validUntil: undefined,
    supersededBy: undefined,
    ...ended,
    waiting,
    undo: undefined,
  } as const;
  return { ...memory, status: undo.status, body };
}

function undoCreation(to: WriteContext, memory: StoredMemory, reason?: string) {
  const isGuarded = isTrustedOrigin(memory.origin) || describesProject(memory.body.type);
  const isOwn = isAuthor(to.caller, memory) && (!isGuarded || memory.status === "candidate");
  if (!mayReview(to.caller) && !isOwn) throw createPersonRequiredFault("undo", memory.id);
  return revise(to, memory, "forget", reason ?? "Its creation was undone.");
}
