import type { Writing } from "../deps.js";
import { memoryFault } from "../faults.js";
import { facet } from "../indexing/facets.js";
import { browseMemories } from "../indexing/find.js";
import { describesProject, isTrusted } from "../model/labels.js";
import { wasBelieved } from "../model/lifecycle.js";
import { loadMemories, loadVersion, type StoredMemory } from "../model/records.js";
import { isAuthor, isInScope, mayReview } from "../model/visibility.js";
import { retireReplaced, revise } from "../writing/revise.js";
import { writeMemory } from "../writing/write.js";
import { personRequired } from "./changeable.js";

/**
 * Takes back a memory's last change, as a new revision. With no change left, that is its creation,
 * and it is forgotten. A replacement is taken back whole, from either side.
 */
export async function undo(to: Writing, memory: StoredMemory, reason?: string): Promise<void> {
  const [replacement] = await loadMemories(
    to,
    memory.status === "superseded" ? [memory.body.supersededBy ?? []].flat() : [],
  );
  const isStanding =
    replacement && wasBelieved(replacement.status) && isInScope(to.caller, replacement);
  if (isStanding && replacement.status === "superseded") {
    const message = `${memory.id} was replaced by ${replacement.id}, and that in turn. Undo that one first.`;
    throw memoryFault("change_refused", message);
  }

  const after = await takeBack(to, memory, reason);
  if (isStanding) await withdraw(to, replacement, reason);
  if (wasBelieved(after.status) && !wasBelieved(memory.status))
    await retireReplaced(to, after, reason);
  if (wasBelieved(after.status) || !wasBelieved(memory.status)) return;

  const facets = [[facet.status("superseded")]];
  for (const old of await browseMemories(to, {
    project: memory.project,
    facets,
    everyEndUser: true,
  })) {
    if (old.body.supersededBy === memory.id) await takeBack(to, old, reason);
  }
}

async function takeBack(to: Writing, memory: StoredMemory, reason?: string) {
  const { id, project, body: was } = memory;
  if (!was.undo) return withdraw(to, memory, reason);
  if (!mayReview(to.caller) && was.undo.by !== to.caller.entityId) throw personRequired("undo", id);

  const earlier = await loadVersion(to, memory, was.undo.to);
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

function withdraw(to: Writing, memory: StoredMemory, reason?: string) {
  const isGuarded = isTrusted(memory.origin) || describesProject(memory.body.type);
  const isOwn = isAuthor(to.caller, memory) && (!isGuarded || memory.status === "candidate");
  if (!mayReview(to.caller) && !isOwn) throw personRequired("undo", memory.id);
  return revise(to, memory, "forget", reason ?? "Its creation was undone.");
}
