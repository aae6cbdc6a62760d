import type { Caller } from "@keelson/core-contracts";
import type { EntityGraphDeps } from "./deps.js";
import { authenticate } from "./keys/authenticate.js";
import { revokeKey, rotateKey } from "./keys/change-key.js";
import { createKey, type NewKey } from "./keys/create-key.js";
import { listKeys } from "./keys/list-keys.js";
import { part } from "./keys/tables.js";

export function createEntityGraph(deps: EntityGraphDeps) {
  return {
    part,
    authenticate: (key: string) => authenticate(deps, key),
    createKey: (caller: Caller, request: NewKey) => createKey(deps, caller, request),
    listKeys: () => listKeys(deps),
    rotateKey: (caller: Caller, id: string, graceMinutes: number) =>
      rotateKey(deps, caller, id, graceMinutes),
    revokeKey: (caller: Caller, id: string) => revokeKey(deps, caller, id),
  };
}

export type EntityGraph = ReturnType<typeof createEntityGraph>;
