import type { TextMask } from "@keelson/core-contracts";
import type { Database, Reader, Transaction } from "../database.js";
import type { Dialect } from "../dialect.js";

/**
 * One change to a part's tables. Append new migrations, and never edit or reorder a released one:
 * its SQL is checksummed.
 */
export interface Migration {
  readonly name: string;
  statements(dialect: Dialect): string[];
}

/** A request to erase whole records. */
export interface Erasure {
  /** The ids that were asked for, and those that earlier parts erased because of them. */
  readonly ids: readonly string[];
  /** Everything in these projects is erased too. */
  readonly projects?: readonly string[];
  readonly reason: string;
  readonly actor: string;
}

/** A request to redact text inside records, which otherwise stay. */
export interface TextRedaction extends Pick<Erasure, "reason" | "actor"> {
  /** The records and runs that have a mask. */
  readonly ids: readonly string[];
  /** Returns the mask for the strings of this record or run, or undefined to leave it alone. */
  selectMask(id: string): TextMask | undefined;
}

/** A row in a form that either database can load. */
export interface DumpRow {
  readonly table: string;
  readonly row: Readonly<Record<string, unknown>>;
}

/** A record that fails verification. */
export interface IntegrityProblem {
  readonly kind: "altered" | "removed" | "reordered";
  /** The id of the record, or of its stream if the record is gone. */
  readonly record: string;
  readonly message: string;
}

/** The result of verifying a part: how many records were checked, and what is wrong. */
export interface IntegrityReport {
  readonly checked: number;
  /** Earliest first. */
  readonly problems: IntegrityProblem[];
}

/**
 * One package's share of the store. Every package that stores anything supplies a part, so that
 * migration, erasure, export and verification miss none.
 */
export interface StorePart {
  readonly name: string;
  readonly migrations: readonly Migration[];
  /** Runs at each start, once the tables are up to date. */
  prepare?(database: Database): Promise<void>;
  /** Erases what the part holds for these ids, and returns the ids of the records that it erased. */
  erase(tx: Transaction, erasure: Erasure): Promise<string[]>;
  /**
   * Redacts text, and returns the ids of the records that changed. `changed` has the ids that
   * earlier parts changed. A part that keeps no text of its own omits this.
   */
  redactText?(
    tx: Transaction,
    redaction: TextRedaction,
    changed: readonly string[],
  ): Promise<string[]>;
  /** Clears what erased records have left in the part's own structures, in short transactions. */
  scrub?(database: Database): Promise<void>;
  dump(reader: Reader): AsyncIterable<DumpRow>;
  /** Takes what `dump` gave, a batch at a time and in the same order. */
  load(tx: Transaction, rows: readonly DumpRow[]): Promise<void>;
  /** Checks the part's records against their hashes. A part that keeps no hashes omits this. */
  verify?(reader: Reader): Promise<IntegrityReport>;
}
