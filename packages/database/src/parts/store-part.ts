import type { Allowed, Mask } from "@keelson/core-contracts/internal";
import type { Database, Reader, Transaction } from "../database.js";
import type { Dialect } from "../dialect.js";

/** Append new ones; never edit or reorder one that was released. Its SQL is checksummed. */
export interface Migration {
  readonly name: string;
  statements(dialect: Dialect): string[];
}

export interface Erasure {
  /** What was asked for, and what the parts before this one erased because of it. */
  readonly ids: readonly string[];
  /** And everything in these projects. */
  readonly projects?: readonly string[];
  readonly reason: string;
  readonly actor: string;
}

/** Blacks text out of records that otherwise stay. */
export interface Strike extends Pick<Erasure, "reason" | "actor"> {
  readonly projects: Allowed<string>;
  /** How to mask this record's strings, or undefined to leave it alone. */
  maskFor(record: { id: string; project: string }, content: unknown): Mask | undefined;
}

/** A row in a form that either database can load. */
export interface DumpRow {
  readonly table: string;
  readonly row: Readonly<Record<string, unknown>>;
}

export interface Problem {
  readonly kind: "altered" | "removed" | "reordered";
  /** The id of the record, or of its stream if the record is gone. */
  readonly record: string;
  readonly message: string;
}

export interface Verification {
  readonly checked: number;
  /** Earliest first. */
  readonly problems: Problem[];
}

/** What a package that stores anything supplies, so that whole-store work misses no package. */
export interface StorePart {
  readonly name: string;
  readonly migrations: readonly Migration[];
  /** Runs at each start, once the tables are up to date. */
  prepare?(database: Database): Promise<void>;
  /** Erases what it holds of these ids, and returns the ids of the records that it erased. */
  erase(tx: Transaction, erasure: Erasure): Promise<string[]>;
  /** Returns the ids of its records that changed, and is given those of the parts before it. Left out by a part that keeps no text of its own. */
  strike?(tx: Transaction, strike: Strike, changed: readonly string[]): Promise<string[]>;
  /** Clears what erased records have left in the part's own structures. */
  scrub?(tx: Transaction): Promise<void>;
  dump(reader: Reader): AsyncIterable<DumpRow>;
  /** Takes what `dump` gave, a batch at a time and in the same order. */
  load(tx: Transaction, rows: readonly DumpRow[]): Promise<void>;
  /** Left out by a part that keeps no hashes. */
  verify?(reader: Reader): Promise<Verification>;
}
