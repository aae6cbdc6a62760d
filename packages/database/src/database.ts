import type { Kysely } from "kysely";
import type { Dialect } from "./dialect.js";

/** Anything that can be queried: the database, a snapshot of it, or an open transaction. */
export interface Reader {
  readonly dialect: Dialect;
  /** A query builder typed for the calling package's own tables. */
  tables<Tables>(): Kysely<Tables>;
}

/** Every write takes one of these, and only the outermost use case opens one. */
export interface Transaction extends Reader {
  /** Waits until no other transaction holds `name`, then holds it until this one ends. */
  lock(name: string): Promise<void>;
}

export interface Database extends Reader {
  /** Commits durably if `work` resolves, and rolls back if it throws. Transactions do not nest. */
  transaction<Result>(work: (tx: Transaction) => Promise<Result>): Promise<Result>;
  /** Reads one unchanging state while writers carry on. */
  snapshot<Result>(work: (reader: Reader) => Promise<Result>): Promise<Result>;
  /** Clears deleted rows out of the files that this process controls. Throws while it cannot. */
  scrub(): Promise<void>;
  /** Reads every page, if the database is itself a file, and throws if one is damaged. */
  checkFile?(): Promise<void>;
  /** Writes one consistent state to an empty file, if the database is itself a file. */
  copyTo?(path: string): Promise<void>;
  /** Rolls back whatever is still open. */
  close(): Promise<void>;
}

export function readerOf(kysely: Kysely<unknown>, dialect: Dialect): Reader {
  return { dialect, tables: <Tables>() => kysely as Kysely<Tables> };
}
