import type { Reading } from "../deps.js";
import { statusAt } from "../model/lifecycle.js";
import type { StoredMemory } from "../model/records.js";
import { isReadable, mayReview } from "../model/visibility.js";
import type { Related } from "./item.js";

/** Give it only a memory that is in scope. A candidate's words reach nobody but a reviewer this way. */
export function relatedOf({ caller, now }: Reading, memory: StoredMemory): Related {
  const { id, origin, body } = memory;
  const status = statusAt(memory.status, body.validUntil, now());
  const isShown = isReadable(caller, memory) && (status !== "candidate" || mayReview(caller));
  return { id, status, origin, ...(isShown && { text: body.text }) };
}
