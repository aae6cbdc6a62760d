import { createArtifactStore } from "@keelson/artifact-store";
import { createIds } from "@keelson/core-contracts";
import { type Database, migrateOrClose, openDatabase } from "@keelson/database";
import { createJournal } from "@keelson/event-store";
import { createTextIndex } from "@keelson/retrieval";
import type { MemoryDeps } from "../deps.js";
import { memoryEvents } from "../model/events.js";
import { memoryKinds } from "../model/kinds.js";
import type { ErasureHost } from "../redacting/erase.js";
import { idempotencyKeys } from "../writing/idempotency-keys.js";
import { runtimeTablesPart } from "./runtime-tables.js";

/**
 * Opens the stores that memory needs, in a database of its own or one that is shared with the
 * runtime.
 */
export async function openStores(
  place: string | Database,
  models: Pick<MemoryDeps, "embedder" | "reranker">,
) {
  const database = await openDatabase(place);
  const index = createTextIndex();
  const artifacts = createArtifactStore({ kinds: memoryKinds });
  const journal = createJournal({ events: memoryEvents, holds: artifacts });
  const parts = [journal.part, artifacts.part, index.part, idempotencyKeys.part, runtimeTablesPart];
  await migrateOrClose(database, parts);

  const { embedder, reranker } = models;
  const deps: MemoryDeps = {
    database,
    journal,
    artifacts,
    index,
    embedder,
    reranker,
    now: Date.now,
    ids: createIds(Date.now),
  };
  const host: ErasureHost = { parts };
  return { deps, host };
}
