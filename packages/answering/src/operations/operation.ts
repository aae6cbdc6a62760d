import { defineOperation } from "@keelson/core-contracts";
import type { AskPorts } from "../asking/ask.js";
import type { HistoryDeps } from "../deps.js";
import type { RetentionPolicy } from "../retention/apply.js";

/** What a host must supply to run `historyOperations`. */
export interface HistoryServices {
  readonly history: HistoryDeps;
  readonly asking: AskPorts;
  /** Without a policy, every event is kept. */
  readonly retention?: RetentionPolicy;
}

export const defineHistoryOperation = defineOperation<HistoryServices>();
