import type { Clock } from "@keelson/core-contracts/internal";
import type { Reader } from "@keelson/database";
import type { Journal } from "@keelson/event-store";
import type { WaitingJob } from "./findings/queue.js";
import type { Rollback } from "./findings/rollbacks.js";

/** Nothing here can write: it has no transaction, and no way to append. What is left out is not reported on. */
export interface DiagnosticsDeps {
  readonly database: Reader;
  readonly journal: Pick<Journal, "query">;
  readonly now?: Clock;
  waitingJobs?(): Promise<readonly WaitingJob[]>;
  rollbacks?(since: number): Promise<readonly Rollback[]>;
  /** What is free is known only for a file. */
  disk?(): Promise<{ bytes: number; free?: number }>;
  /** Of the budget that has the least left, the part that is used. There is none if none is drawn on. */
  fullestBudget?(): Promise<number | undefined>;
}
