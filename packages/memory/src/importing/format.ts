import { Name, type Sensitivity, type Workplace } from "@keelson/core-contracts/internal";
import { z } from "zod";
import type { WriteContext } from "../deps.js";
import type { ImportTally } from "./tally.js";

export interface ImportContext extends WriteContext {
  /** For records that name none of their own. */
  readonly project: string;
  readonly sensitivity: Sensitivity;
  readonly tally: ImportTally;
  /** The project for a record of work that was done in this folder, and whether to leave it out. */
  workplaceOf(folder: string): Workplace;
  /** An agent's own client is handing over its transcript, so the roles in it can be believed. */
  readonly isHeard?: boolean;
  readonly senders?: readonly string[];
  readonly asEndUsers?: boolean;
  readonly overRedactions?: boolean;
}

export interface JsonRecord {
  /** `file:line`, to lead an error with. */
  readonly place: string;
  readonly value: object;
}

/** A kind of JSON file. Packages above memory supply their own. */
export interface RecordFormat {
  /** What it is, for the error that says a file has no known format. */
  readonly description: string;
  /** It is read only when named, and skipped when found in a folder. */
  readonly standalone?: true;
  /** Another program appends to it, so a broken line is counted and passed over. */
  readonly isLog?: true;
  recognises(record: object): boolean;
  import(context: ImportContext, records: AsyncIterable<JsonRecord>): Promise<void>;
}

/** An id from someone else's system, where numbers are as common as text. */
export const ForeignId = z.preprocess((id) => (typeof id === "number" ? String(id) : id), Name);

/** An optional field that a writer may also leave null or empty. */
export const allowBlank = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((value) => (value === null || value === "" ? undefined : value), schema.optional());

/** A field of another program's record, which is dropped if it is not what was expected. */
export const dropIfInvalid = <Schema extends z.ZodType>(schema: Schema) =>
  schema.optional().catch(undefined);
