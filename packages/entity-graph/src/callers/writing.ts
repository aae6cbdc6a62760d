import type { Caller } from "@keelson/core-contracts";
import type { EntityGraphDeps, Writing } from "../deps.js";
import { LOCK, renewRevision } from "../storage/revision.js";
import { resolve } from "./resolve.js";
import { requireAll, stillHeld } from "./standing.js";

/**
 * Changes to the graph take turns, so that each is checked against all those before it. So is the
 * caller: a request that was waiting for its turn could otherwise undo its own sender's demotion.
 */
export const writing = <Result>(
  deps: EntityGraphDeps,
  caller: Caller,
  work: (to: Writing) => Promise<Result>,
) =>
  deps.database.transaction(async (tx) => {
    await tx.lock(LOCK);
    const from = { ...deps, reader: tx };
    if (caller.binding) requireAll(caller, stillHeld(caller, await resolve(from, caller.binding)));
    await renewRevision(tx);
    return work({ ...from, tx, caller });
  });
