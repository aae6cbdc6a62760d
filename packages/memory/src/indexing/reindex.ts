import { batches, FULL_GRANT } from "@keelson/core-contracts";
import type { Transaction } from "@keelson/database";
import type { MemoryDeps } from "../deps.js";
import { memoryKinds } from "../model/kinds.js";
import { MESSAGE_TYPES } from "../model/messages.js";
import { entriesOfArtifact, entriesOfEvent } from "./entries.js";

/** Makes the text index again from the two stores, and returns how many entries went in. */
export async function reindex(deps: MemoryDeps, tx: Transaction): Promise<number> {
  await deps.index.clear(tx);
  let count = 0;
  for await (const entries of batches(allEntries(deps, tx), 500)) {
    await deps.index.add(tx, entries);
    count += entries.length;
  }
  return count;
}

async function* allEntries({ artifacts, journal }: MemoryDeps, tx: Transaction) {
  for (const { kind } of memoryKinds) {
    for await (const artifact of artifacts.list(tx, FULL_GRANT, { kind, statuses: ["active"] })) {
      yield* entriesOfArtifact(artifact);
    }
  }
  const types = Object.values(MESSAGE_TYPES).map(({ type }) => type);
  for await (const event of journal.replay(tx, types)) yield* entriesOfEvent(event);
}
