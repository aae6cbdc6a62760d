import { createArtifactStore } from "@keelson/artifact-store";
import { createIds, createOwnerMethods, type OwnerMethods } from "@keelson/core-contracts";
import { type Database, migrateOrClose, openDatabase } from "@keelson/database";
import { createJournal } from "@keelson/event-store";
import { type ChatEngine, routedEngine } from "@keelson/inference";
import { createMemory, memoryEvents, memoryKinds } from "@keelson/memory";
import { createTextIndex } from "@keelson/retrieval";
import { createSchemaRegistry, EventSchema } from "./apps/schemas.js";
import { historyEvents } from "./events.js";
import { createHistoryPart } from "./indexing/history-index.js";
import { appOperations } from "./operations/app-operations.js";
import { searchOperations } from "./operations/search-operations.js";

const operations = { ...appOperations, ...searchOperations };

/**
 * Reported events and `ask`, for a program that embeds them without the runtime. Each operation is
 * a method, which acts as the owner.
 */
export type EmbeddedHistory = OwnerMethods<typeof operations> & { close(): Promise<void> };

/** Opens a SQLite file, which is made if it is missing, or a `postgres://` URL. A `model` plans searches and words answers. */
export async function openHistory(
  place: string | Database,
  { model }: { model?: ChatEngine } = {},
): Promise<EmbeddedHistory> {
  const database = await openDatabase(place);
  const artifacts = createArtifactStore({ kinds: [EventSchema, ...memoryKinds] });
  const journal = createJournal({ events: [...historyEvents, ...memoryEvents], holds: artifacts });
  const [index, schemas] = [createTextIndex(), createSchemaRegistry(artifacts)];
  await migrateOrClose(database, [
    journal.part,
    artifacts.part,
    index.part,
    createHistoryPart({ journal, schemas }),
  ]);

  const stores = { database, journal, artifacts, index, now: Date.now, ids: createIds(Date.now) };
  // Routing is what keeps private records from a model that is not local.
  const routed = model && routedEngine([model]);
  const services = {
    history: { ...stores, schemas, memory: createMemory(stores) },
    asking: { getModel: () => routed },
  };
  return { ...createOwnerMethods(operations, services), close: () => database.close() };
}
