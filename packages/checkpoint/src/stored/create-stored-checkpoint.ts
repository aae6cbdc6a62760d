import type { Checkpoint } from "../checkpoint.js";
import { createCheckpoint } from "../checkpoint.js";
import type { CheckpointDeps } from "../deps.js";
import { adviseById } from "../holding/advice.js";
import type { CheckpointStore } from "../store.js";
import { storedAllowances } from "./allowances.js";
import type { StoreDeps } from "./deps.js";
import { storedHolds } from "./holds.js";
import { storedPins } from "./pins.js";
import { storedRates } from "./rates.js";
import { storedResults } from "./results.js";
import type { RunHistoryDeps } from "./run-history.js";
import { createRunHistory } from "./run-history.js";

export interface StoredCheckpointDeps
  extends StoreDeps,
    RunHistoryDeps,
    Pick<CheckpointDeps, "policy" | "findMemories" | "refresh" | "approve"> {}

/** The checkpoint's state in the database, where every process shares it. Migrate `checkpointPart` first. */
export function createDatabaseStore(deps: StoreDeps): CheckpointStore {
  return {
    holds: storedHolds(deps),
    allowances: storedAllowances(deps),
    takeTurn: storedRates(deps),
    reuse: storedResults(deps),
    pins: storedPins(deps),
  };
}

/** A checkpoint that keeps its holds in the database, and judges each call by its run in the journal. */
export function createStoredCheckpoint(deps: StoredCheckpointDeps): Checkpoint {
  const { policy, findMemories, refresh, approve, now, ids } = deps;
  const [store, history] = [createDatabaseStore(deps), createRunHistory(deps)];
  return createCheckpoint({
    policy,
    findMemories,
    refresh,
    approve,
    now,
    ids,
    store,
    history,
    advise: adviseById,
  });
}
