import { FULL_GRANT } from "@keelson/core-contracts";
import { batches, type OperationContext } from "@keelson/core-contracts/internal";
import type { Writing } from "../deps.js";
import { memoryKinds } from "../model/kinds.js";
import { MESSAGE_TYPES } from "../model/messages.js";
import { fromArtifact, fromEvent, loadRecords, type Stored } from "../model/records.js";
import { entriesOf } from "./entries.js";

/** Indexes records that have no entries yet, and returns how many entries that made. */
export async function addToIndex(to: Writing, records: Iterable<Stored | undefined>) {
  const entries = await entriesOfAll(to, records);
  await to.index.add(to.tx, entries);
  return entries.length;
}

async function entriesOfAll(to: Writing, records: Iterable<Stored | undefined>) {
  const entries = [];
  for (const record of records) if (record) entries.push(await entriesOf(to, record));
  return entries.flat();
}

/** Indexes these records again, as they are now. */
export async function refresh(to: Writing, ids: readonly string[]): Promise<void> {
  await to.index.replace(to.tx, ids, await entriesOfAll(to, (await loadRecords(to, ids)).values()));
}

/** Makes the whole index again from the two stores, and returns how many entries went in. */
export async function reindex(
  to: Writing,
  onProgress?: OperationContext["onProgress"],
): Promise<number> {
  await to.index.clear(to.tx);
  let count = 0;
  for await (const records of batches(allRecords(to), 500)) {
    count += await addToIndex(to, records);
    onProgress?.({ task: "Indexing", counts: { entries: count } });
  }
  await to.alsoReindex?.(to.tx);
  return count;
}

async function* allRecords({ artifacts, journal, tx }: Writing) {
  for (const { kind } of memoryKinds) {
    for await (const artifact of artifacts.list(tx, FULL_GRANT, { kind, latest: true })) {
      yield fromArtifact(artifact);
    }
  }
  const types = Object.values(MESSAGE_TYPES).map(({ type }) => type);
  for await (const event of journal.replay(tx, types)) yield fromEvent(event);
}
