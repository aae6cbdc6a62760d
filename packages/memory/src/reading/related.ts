import type { ReadContext } from "../deps.js";
import { applyValidTime } from "../model/lifecycle.js";
import type { StoredMemory } from "../model/records.js";
import { isReadable, mayReview } from "../model/visibility.js";
import type { RelatedMemory } from "./item.js";

/**
 * The memory must already be known to be in scope. A candidate's text is included only for a
 * reviewer.
 */
export function toRelatedMemory({ caller, now }: ReadContext, memory: StoredMemory): RelatedMemory {
  const { id, origin, body } = memory;
  const status = applyValidTime(memory.status, body.validUntil, now());
  const isShown = isReadable(caller, memory) && (status !== "candidate" || mayReview(caller));
  return { id, status, origin, ...(isShown && { text: body.text }) };
}
