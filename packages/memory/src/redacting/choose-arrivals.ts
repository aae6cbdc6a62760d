import type { Attribution } from "./attribution.js";
import {
  addHeldAllowances,
  type Choice,
  createLabelTest,
  loadInBatches,
  toOther,
} from "./choose.js";
import type { PacedContext } from "./pacing.js";
import { type MaskPlanner, withoutContent } from "./plan-masks.js";
import { isErasureRecord, scanStore } from "./scan-store.js";

/**
 * Finds what has a choice's labels and is not being erased yet, among what has been written since a
 * position of the journal, or else in the whole store. It also says whether any memory is among that.
 */
export async function chooseArrivals(
  from: PacedContext,
  choice: Choice,
  { findErasedId }: MaskPlanner,
  after: readonly number[] | undefined,
): Promise<{ arrived: Choice; hasMemories: boolean }> {
  const { project, attributor } = choice;
  const isByLabel = createLabelTest(choice);
  const found = new Map<string, Attribution>();
  let hasMemories = false;
  const items = scanStore(from, attributor, {
    after,
    isWanted: ({ type }) => !isErasureRecord(type),
  });
  for await (const item of items) {
    hasMemories ||= item.kind === "memory";
    const isOpen = item.project === (project ?? item.project) && !findErasedId(item);
    // Of an artifact's versions, the last one decides.
    if (isOpen && item.kind !== "other" && isByLabel(item))
      found.set(item.id, withoutContent(item));
    else found.delete(item.id);
  }

  const records = await loadInBatches(from, found.keys());
  const rest = [...found.values()].filter(({ id }) => !records.has(id)).map(toOther);
  const others = await addHeldAllowances(from, attributor, rest);
  return { arrived: { ...choice, records: [...records.values()], others }, hasMemories };
}
