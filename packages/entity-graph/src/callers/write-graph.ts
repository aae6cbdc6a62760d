import type { Caller } from "@keelson/core-contracts";
import type { EntityGraphDeps, GraphWriter } from "../deps.js";
import { LOCK, renewRevision } from "../storage/revision.js";
import { narrowToCurrentAccess, requireUnreducedAccess } from "./caller-resolver.js";
import { resolveCaller } from "./resolve-caller.js";

/**
 * Runs one change to the graph under a lock, so that each change is checked against all earlier
 * ones. The caller is checked again under the lock, or a request that was waiting could undo its
 * own sender's demotion.
 */
export const writeGraph = <Result>(
  deps: EntityGraphDeps,
  caller: Caller,
  work: (to: GraphWriter) => Promise<Result>,
) =>
  deps.database.transaction(async (tx) => {
    await tx.lock(LOCK);
    const from = { ...deps, reader: tx };
    if (caller.binding)
      requireUnreducedAccess(
        caller,
        narrowToCurrentAccess(caller, await resolveCaller(from, caller.binding)),
      );
    await renewRevision(tx);
    return work({ ...from, tx, caller });
  });
