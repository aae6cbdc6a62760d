import type { Caller, Sensitivity } from "@keelson/core-contracts";
import type { Transaction } from "@keelson/database";
import type { Tally } from "./tally.js";

export interface ImportContext {
  readonly tx: Transaction;
  readonly caller: Caller;
  /** For records that name none of their own. */
  readonly project: string;
  readonly sensitivity: Sensitivity;
  readonly tally: Tally;
}

export interface JsonLine {
  /** `file:line`, to lead an error with. */
  readonly place: string;
  readonly value: unknown;
}

/** A kind of JSON Lines file. Packages above memory supply their own. */
export interface RecordFormat {
  /** How its lines look, for the error that says a file has no known format. */
  readonly description: string;
  /** It is read only when named, and skipped when found in a folder. */
  readonly standalone?: true;
  recognises(firstLine: object): boolean;
  import(context: ImportContext, lines: AsyncIterable<JsonLine>): Promise<void>;
}
