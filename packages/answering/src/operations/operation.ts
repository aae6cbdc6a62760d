import { defineOperation } from "@keelson/core-contracts/internal";
import type { AskPorts } from "../asking/ask.js";
import type { HistoryDeps } from "../deps.js";
import type { RetentionPolicy } from "../retention/apply.js";

export interface HistoryServices {
  readonly history: HistoryDeps;
  readonly asking: AskPorts;
  /** Without it, everything is kept. */
  readonly retention?: RetentionPolicy;
}

export const defineHistoryOperation = defineOperation<HistoryServices>();
