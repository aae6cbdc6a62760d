import type { Caller } from "@keelson/core-contracts";
import type { Reader, Transaction } from "@keelson/database";
import { activityProjection } from "./activity/projection.js";
import { arrive, type Credential } from "./callers/arrive.js";
import { createStanding } from "./callers/standing.js";
import { createWatch } from "./callers/watch.js";
import { loadChannel } from "./channels/channel.js";
import type { EntityGraphDeps } from "./deps.js";
import { accessChanges } from "./entities/access-changes.js";
import { erasedWith } from "./entities/erased-with.js";
import { createKnownPeople } from "./entities/known-people.js";
import { part } from "./storage/part.js";

export function createEntityGraph(deps: EntityGraphDeps) {
  const standing = createStanding(deps);
  return {
    deps,
    part,
    /** Last seen, interactions and preferences. Reading them catches it up. */
    activity: activityProjection(deps),
    arrive: (credential: Credential) => arrive(deps, standing, credential),
    refresh: (caller: Caller) => standing.refresh(caller),
    ...createWatch(deps, standing),
    channel: (name: string) => loadChannel({ ...deps, reader: deps.database }, name),
    knownPeople: createKnownPeople(deps),
    accessChanges: (reader: Reader, id: string) => accessChanges({ ...deps, reader }, id),
    erasedWith: (tx: Transaction, ids: readonly string[]) => erasedWith(deps, tx, ids),
  };
}

export type EntityGraph = ReturnType<typeof createEntityGraph>;
