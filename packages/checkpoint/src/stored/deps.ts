import type { Clock, IdGenerator } from "@keelson/core-contracts";
import type { Database, Transaction } from "@keelson/database";
import type { Journal, Spool } from "@keelson/event-store";

/** What `createDatabaseStore` needs. */
export interface StoreDeps {
  readonly database: Database;
  readonly journal: Journal;
  /** For a client that cannot wait: keeps what the store does not take at once. */
  readonly spool?: Spool;
  readonly now: Clock;
  readonly ids: IdGenerator;
  /** Called when a run's hold is answered, in the transaction that records the answer. */
  readonly onAnswered?: (tx: Transaction, run: string) => Promise<void>;
}
