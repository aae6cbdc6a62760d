import type { Kysely } from "kysely";
import type { Dialect } from "./dialect.js";

/** Anything that can be queried: the database, a snapshot of it, or an open transaction. */
export interface Reader {
  readonly dialect: Dialect;
  /** A query builder typed for the calling package's own tables. */
  tables<Tables>(): Kysely<Tables>;
}

/** An open write transaction. Every write takes one, and only the outermost use case opens one. */
export interface Transaction extends Reader {
  /** Waits until no other transaction holds `name`, then holds it until this one ends. */
  lock(name: string): Promise<void>;
}

export interface TransactionOptions {
  /**
   * Fails with `database_busy` rather than wait longer than this for another writer, in this
   * process or another, or for a connection. Nothing is written then.
   */
  readonly waitMs?: number;
  /**
   * What is written can be built again, so the commit does not wait for the disk. A power cut may
   * undo it whole, but not once a later, ordinary transaction has committed.
   */
  readonly isRebuildable?: boolean;
}

/** An open SQLite or Postgres database. */
export interface Database extends Reader {
  /** Commits durably if `work` resolves, and rolls back if it throws. Transactions do not nest. */
  transaction<Result>(
    work: (tx: Transaction) => Promise<Result>,
    options?: TransactionOptions,
  ): Promise<Result>;
  /** Lets the event loop and waiting writers go first. `writeInSteps` calls it before each transaction. */
  giveWay(): Promise<void>;
  /** Reads one unchanging state while writers carry on. */
  snapshot<Result>(work: (reader: Reader) => Promise<Result>): Promise<Result>;
  /** Clears deleted rows out of the files that this process controls. Throws if other connections prevent that. */
  scrub(): Promise<void>;
  /** SQLite only. Reads every page of the file, and throws if one is damaged. */
  checkFile?(): Promise<void>;
  /** SQLite only. Writes a consistent copy of the database to an empty file. */
  copyTo?(path: string): Promise<void>;
  /** Rolls back whatever is still open. */
  close(): Promise<void>;
}

export function createReader(kysely: Kysely<unknown>, dialect: Dialect): Reader {
  return { dialect, tables: <Tables>() => kysely as Kysely<Tables> };
}
