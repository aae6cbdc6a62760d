import type { Clock, IdGenerator } from "@keelson/core-contracts";
import type { Database, Transaction } from "@keelson/database";
import type { Journal } from "@keelson/event-store";

/** What `createDatabaseStore` needs. */
export interface StoreDeps {
  readonly database: Database;
  readonly journal: Journal;
  readonly now: Clock;
  readonly ids: IdGenerator;
  /** Called when a run's hold is answered, in the transaction that records the answer. */
  readonly onAnswered?: (tx: Transaction, run: string) => Promise<void>;
}
