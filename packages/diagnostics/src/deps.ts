import type { Clock } from "@keelson/core-contracts";
import type { Reader } from "@keelson/database";
import type { Journal } from "@keelson/event-store";
import type { WaitingJob } from "./findings/queue.js";
import type { Rollback } from "./findings/rollbacks.js";

/**
 * What diagnostics reads. It cannot write, since it gets no transaction and no way to append. If an
 * optional port is left out, so are the findings or forecasts that need it.
 */
export interface DiagnosticsDeps {
  readonly database: Reader;
  readonly journal: Pick<Journal, "query">;
  readonly now?: Clock;
  /** Lists the jobs that have not started. */
  waitingJobs?(): Promise<readonly WaitingJob[]>;
  /** Lists the changes that were rolled back automatically since a time. */
  rollbacks?(since: number): Promise<readonly Rollback[]>;
  /** The store's size and the free space, in bytes. Free space is known only for a file. */
  disk?(): Promise<{ bytes: number; free?: number }>;
  /**
   * The used fraction of the budget that has the least left, or undefined if no budget is in use.
   */
  fullestBudget?(): Promise<number | undefined>;
}
