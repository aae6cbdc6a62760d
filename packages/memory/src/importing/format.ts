import type { Sensitivity } from "@keelson/core-contracts";
import { Name, type Workplace } from "@keelson/core-contracts";
import { z } from "zod";
import type { ReadContext } from "../deps.js";
import type { ImportPlan } from "./plan.js";
import type { ClientSession, Moment } from "./sessions/moment.js";
import type { ImportTally } from "./tally.js";

/** What a `RecordFormat` imports with: the import's options, its tally, and the plan of what it is to store. */
export interface ImportContext extends ReadContext {
  readonly plan: ImportPlan;
  /** The project for records that do not name one. */
  readonly project: string;
  readonly sensitivity: Sensitivity;
  readonly tally: ImportTally;
  /** The user gave `project`, so it also takes what has a folder of its own. */
  readonly isProjectNamed?: boolean;
  /** Set if a coding client keeps the file that is being read. */
  readonly clientFile?: ClientFile;
  /** Whether work that was done in this folder is to be left out. */
  workplaceOf(folder: string): Workplace;
  /** Finds the project for work in a folder, in a conversation that began in `start`. */
  findFolderProject?(folder: string, start: string): Promise<string>;
  /** An agent's own client is handing over its transcript, so the roles in it can be believed. */
  readonly isHeard?: boolean;
  /** Set if a transcript is being read from where an earlier reading stopped. */
  readonly log?: FollowedLog;
  /** Takes what was said and done in coding sessions. It is absent where only messages are wanted. */
  readonly sessions?: SessionSink;
  readonly senders?: readonly string[];
  readonly asEndUsers?: boolean;
  readonly overRedactions?: boolean;
}

export interface SessionSink {
  /** Give it the same `session` object for all moments from one file. */
  add(context: ImportContext, session: ClientSession, moment: Moment): Promise<void>;
}

/**
 * A log that is read a piece at a time. No text is kept from one piece to the next, so a format says
 * which lines later ones depend on, and gets those again before the new ones.
 */
export interface FollowedLog {
  /** The current line is one of those, and has been stored already. */
  readonly isReplaying: boolean;
  /** Keeps the current line: for good, or until its `key` is dropped or given to another line. */
  keepLine(key?: string): void;
  dropLine(key: string): void;
  isKept(key: string): boolean;
}

/** A file that a coding client keeps. */
export interface ClientFile {
  /** A `working` file is tool output, a plan, a paste or the like, unless it is a transcript. */
  readonly kind: "note" | "working";
  /** The folders whose work it may be from. There are none if that cannot be told. */
  readonly folders: readonly string[];
}

/** One JSON object from a file, and where in the file it is. */
export interface JsonRecord {
  /** `file:line`, for the start of an error message. */
  readonly place: string;
  readonly value: object;
}

/** A kind of JSON file that import can read. Pass more to `createMemory` as `formats`. */
export interface RecordFormat {
  /** The format's name, as listed in the error for a file of no known format. */
  readonly description: string;
  /**
   * A file of this format is read only when it is named, and is skipped when it is found in a
   * folder.
   */
  readonly standalone?: true;
  /** Another program appends to the file, so a broken line is counted and skipped. */
  readonly isLog?: true;
  recognises(record: object): boolean;
  import(context: ImportContext, records: AsyncIterable<JsonRecord>): Promise<void>;
}

/** The schema of an id from another system. It accepts a number or text, and gives text. */
export const ForeignId = z.preprocess((id) => (typeof id === "number" ? String(id) : id), Name);

/** An optional field that a writer may also leave null or empty. */
export const allowBlank = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((value) => (value === null || value === "" ? undefined : value), schema.optional());

/** A field of another program's record, which is dropped if it is not what was expected. */
export const dropIfInvalid = <Schema extends z.ZodType>(schema: Schema) =>
  schema.optional().catch(undefined);
