import { createArtifactStore } from "@keelson/artifact-store";
import {
  type Caller,
  createIds,
  createOwnerMethods,
  type OwnerMethods,
} from "@keelson/core-contracts";
import { type Database, migrateOrClose, openDatabase } from "@keelson/database";
import { createJournal } from "@keelson/event-store";
import type { Credential } from "./callers/authenticate.js";
import { createEntityGraph } from "./entity-graph.js";
import { entityEvents } from "./events.js";
import { entityKinds } from "./kinds.js";
import { channelOperations } from "./operations/channel-operations.js";
import { entityOperations } from "./operations/entity-operations.js";
import { keyOperations } from "./operations/key-operations.js";

const operations = { ...entityOperations, ...channelOperations, ...keyOperations };

/** The graph alone, for a program that embeds it. Each operation is a method, which acts as the owner. */
export type EmbeddedEntityGraph = OwnerMethods<typeof operations> & {
  /** The caller that a key, or a person on a channel, stands for. */
  authenticate(credential: Credential): Promise<Caller>;
  /** Returns the caller without any access that it has lost since it was authenticated. */
  refresh(caller: Caller): Promise<Caller>;
  close(): Promise<void>;
};

/** Opens the graph by itself, on a SQLite file, which is created if it is missing, or on a `postgres://` URL. */
export async function openEntityGraph(place: string | Database): Promise<EmbeddedEntityGraph> {
  const database = await openDatabase(place);
  const artifacts = createArtifactStore({ kinds: entityKinds });
  const journal = createJournal({ events: entityEvents, holds: artifacts });
  const now = Date.now;
  const entities = createEntityGraph({ database, journal, artifacts, now, ids: createIds(now) });
  await migrateOrClose(database, [journal.part, artifacts.part, entities.part]);

  return {
    ...createOwnerMethods(operations, { entities }),
    authenticate: entities.authenticate,
    refresh: entities.refresh,
    close: () => database.close(),
  };
}
