import type { CheckpointStore } from "../store.js";
import { storedAllowances } from "./allowances.js";
import type { StoreDeps } from "./deps.js";
import { storedHolds } from "./holds.js";
import { storedPins } from "./pins.js";
import { storedRates } from "./rates.js";
import { storedResults } from "./results.js";

export { part as checkpointPart } from "./tables.js";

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
