import { FULL_GRANT, type OperationContext, toBatches } from "@keelson/core-contracts";
import type { WriteContext } from "../deps.js";
import { memoryKinds } from "../model/kinds.js";
import { MESSAGE_TYPES } from "../model/messages.js";
import {
  loadRecords,
  type StoredRecord,
  toStoredArtifact,
  toStoredMessage,
} from "../model/records.js";
import { buildEntries } from "./entries.js";

/** Indexes records that have no entries yet, and returns how many entries that made. */
export async function addToIndex(to: WriteContext, records: Iterable<StoredRecord | undefined>) {
  const entries = await buildAllEntries(to, records);
  await to.index.add(to.tx, entries);
  return entries.length;
}

async function buildAllEntries(to: WriteContext, records: Iterable<StoredRecord | undefined>) {
  const entries = [];
  for (const record of records) if (record) entries.push(await buildEntries(to, record));
  return entries.flat();
}

/** Indexes these records again, as they are now. */
export async function refreshEntries(to: WriteContext, ids: readonly string[]): Promise<void> {
  await to.index.replace(
    to.tx,
    ids,
    await buildAllEntries(to, (await loadRecords(to, ids)).values()),
  );
}

/**
 * Rebuilds the whole index from the journal and the artifacts, and returns the number of entries.
 */
export async function reindexMemory(
  to: WriteContext,
  onProgress?: OperationContext["onProgress"],
): Promise<number> {
  await to.index.clear(to.tx);
  let count = 0;
  for await (const records of toBatches(readAllRecords(to), 500)) {
    count += await addToIndex(to, records);
    onProgress?.({ task: "Indexing", counts: { entries: count } });
  }
  await to.onReindex?.(to.tx);
  return count;
}

async function* readAllRecords({ artifacts, journal, tx }: WriteContext) {
  for (const { kind } of memoryKinds) {
    for await (const artifact of artifacts.list(tx, FULL_GRANT, { kind, latest: true })) {
      yield toStoredArtifact(artifact);
    }
  }
  const types = Object.values(MESSAGE_TYPES).map(({ type }) => type);
  for await (const event of journal.replay(tx, types)) yield toStoredMessage(event);
}
