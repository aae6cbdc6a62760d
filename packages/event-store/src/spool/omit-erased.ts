import type { Reader } from "@keelson/database";
import type { JournalEvent } from "../event.js";
import type { Journal } from "../journal.js";
import { type Batch, restoreBatch, toErasedBatch } from "./batch.js";
import { readErasureNotices } from "./erasure-notices.js";
import { readKeptTime, type SpoolEntry } from "./spool-folder.js";

const getSpeaker = ({ payload }: JournalEvent) => (payload as { speaker?: string } | null)?.speaker;

/** Restores an entry's batch, without what has been erased since it was kept. */
export async function omitErased(
  journal: Journal,
  reader: Reader,
  entry: SpoolEntry,
  listEntries: () => readonly SpoolEntry[],
): Promise<Batch> {
  const batch = restoreBatch(journal, entry.batch);
  const { subject, labels, root, events = [], ifErased = [] } = batch;
  if (!labels) return batch;
  const [first] = entry.events;
  const isErased = await readErasureNotices(journal, reader, first?.time ?? readKeptTime(entry));
  const isSaidByErased = (event: JournalEvent) =>
    isErased({ ...labels, speaker: getSpeaker(event) });
  const isWhole = isErased({ ...labels, person: labels.endUser });
  const erase = entry.events.filter(isSaidByErased).map(({ id }) => id);
  if (!root || first?.id !== root) return isWhole ? toErasedBatch(batch) : { ...batch, erase };

  // A run in which nobody else spoke is theirs, with its replies and its calls.
  const isAlone =
    erase.length > 0 &&
    listEntries()
      .flatMap((one) => (one.batch.subject === subject ? one.events.filter(getSpeaker) : []))
      .every(isSaidByErased);
  // Its start is written and erased, which tells whoever goes on with the run that it has gone.
  return isWhole || isAlone
    ? { subject, events: [...events.slice(0, 1), ...ifErased], erase: [root] }
    : { ...batch, erase };
}
