import type { Clock, IdGenerator } from "@keelson/core-contracts";
import type { Database, Transaction } from "@keelson/database";
import type { Journal } from "@keelson/event-store";

export interface StoreDeps {
  readonly database: Database;
  readonly journal: Journal;
  readonly now: Clock;
  readonly ids: IdGenerator;
  /** Hears that a run's hold has been answered, in the transaction that says so. */
  readonly onAnswered?: (tx: Transaction, run: string) => Promise<void>;
}
