import type { Caller, Grant, Person } from "@keelson/core-contracts";
import type { Reader, StorePart } from "@keelson/database";
import type { Projection } from "@keelson/event-store";
import { createActivityProjection } from "./activity/projection.js";
import { type AccessWatcher, createAccessWatcher } from "./callers/access-watcher.js";
import { authenticate, type Credential } from "./callers/authenticate.js";
import { createCallerResolver } from "./callers/caller-resolver.js";
import { readAccess } from "./callers/read-access.js";
import { type Channel, loadChannel } from "./channels/channel.js";
import type { EntityGraphDeps } from "./deps.js";
import { type AccessChanges, readAccessChanges } from "./entities/access-changes.js";
import { findLinkedEntities } from "./entities/find-linked-entities.js";
import { createPeopleLister } from "./entities/known-people.js";
import { part } from "./storage/part.js";

/** The graph on stores that a host shares among packages. Its operations take it as `{ entities }`. */
export interface EntityGraph extends AccessWatcher {
  readonly deps: EntityGraphDeps;
  /** Pass this to `migrate`, after the parts of the journal and the artifact store. */
  readonly part: StorePart;
  /** Tracks each entity's last visit, interactions and preferences. The operations that show those catch it up first. */
  readonly activity: Projection;
  /** Turns a credential into a caller. An unknown person is added as a stranger, and each person's visit is journaled. */
  authenticate(credential: Credential): Promise<Caller>;
  /** Returns the caller without any access that it has lost since it was authenticated. */
  refresh(caller: Caller): Promise<Caller>;
  /** Reads what an entity may do now, which is nothing through a key that has been revoked. */
  readAccess(id: string, keyId?: string): Promise<Grant>;
  /** Loads a channel by name, whatever its status. */
  loadChannel(name: string): Promise<Channel | undefined>;
  /** Lists every person except the strangers. It returns the same array until the graph changes. */
  listKnownPeople(reader: Reader): Promise<readonly Person[]>;
  /** Tells code that relies on an entity's past actions whether the entity's access has changed since. */
  readAccessChanges(reader: Reader, id: string): Promise<AccessChanges>;
  /** Finds the other entities to erase along with these ids. Throws if an id is a channel's or a built-in entity's. */
  findLinkedEntities(reader: Reader, ids: readonly string[]): Promise<string[]>;
}

/** Builds the graph on a host's own stores. To use the graph by itself, call `openEntityGraph`. */
export function createEntityGraph(deps: EntityGraphDeps): EntityGraph {
  const resolver = createCallerResolver(deps);
  return {
    deps,
    part,
    activity: createActivityProjection(deps),
    authenticate: (credential) => authenticate(deps, resolver, credential),
    refresh: (caller) => resolver.refresh(caller),
    ...createAccessWatcher(deps, resolver),
    readAccess: (id, keyId) => readAccess({ ...deps, reader: deps.database }, id, keyId),
    loadChannel: (name) => loadChannel({ ...deps, reader: deps.database }, name),
    listKnownPeople: createPeopleLister(deps),
    readAccessChanges: (reader, id) => readAccessChanges({ ...deps, reader }, id),
    findLinkedEntities: (reader, ids) => findLinkedEntities(deps, reader, ids),
  };
}
