import type { Batch, KeptDraft } from "./batch.js";
import { openSpoolFolder } from "./spool-folder.js";

/**
 * Deletes the chosen batches from a spool's folder, and keeps what each was to write if it were erased. They are offered
 * oldest first. It is for a process that erases, and cannot write them first since it does not know every type of event.
 */
export async function discardBatches(path: string, isChosen: (batch: Batch<KeptDraft>) => boolean) {
  const folder = openSpoolFolder(path);
  folder.removeDrafts(1000);
  const chosen = folder.list().filter(({ batch }) => isChosen(batch));
  // A run's start goes last, so that the rest can still be found after an interruption.
  for (const entry of chosen.reverse()) {
    const { subject, ifErased: events = [] } = entry.batch;
    if (events.length > 0) await folder.add({ subject, events });
    folder.remove(entry);
  }
}
