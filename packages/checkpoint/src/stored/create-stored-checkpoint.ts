import type { Checkpoint } from "../checkpoint.js";
import { createCheckpoint } from "../checkpoint.js";
import type { CheckpointDeps } from "../deps.js";
import { adviseApproveCommand } from "../holding/advice.js";
import type { CheckpointStore } from "../store.js";
import { createAllowanceStore } from "./allowances.js";
import type { StoreDeps } from "./deps.js";
import { createHoldStore } from "./holds.js";
import { createPinStore } from "./pins.js";
import { createRateLimiter } from "./rates.js";
import type { RunHistoryDeps } from "./read-evidence.js";
import { createReuseStore } from "./results.js";
import { createRunHistory } from "./run-history.js";

/** What `createStoredCheckpoint` needs. */
export interface StoredCheckpointDeps
  extends StoreDeps,
    RunHistoryDeps,
    Pick<
      CheckpointDeps,
      "policy" | "findMemories" | "refresh" | "readAccess" | "listUsedProjects" | "approve"
    > {}

/** The checkpoint's state in the database, where every process shares it. Migrate `checkpointPart` first. */
export function createDatabaseStore(deps: StoreDeps): CheckpointStore {
  return {
    holds: createHoldStore(deps),
    allowances: createAllowanceStore(deps),
    consumeRateLimits: createRateLimiter(deps),
    reuse: createReuseStore(deps),
    pins: createPinStore(deps),
  };
}

/** A checkpoint that keeps its holds in the database, and judges each call by its run in the journal. */
export function createStoredCheckpoint(deps: StoredCheckpointDeps): Checkpoint {
  const [store, history] = [createDatabaseStore(deps), createRunHistory(deps)];
  return createCheckpoint({ ...deps, store, history, advise: adviseApproveCommand });
}
