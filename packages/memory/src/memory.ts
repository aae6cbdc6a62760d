import type { Caller } from "@keelson/core-contracts";
import type { Transaction } from "@keelson/database";
import type { Found, Hit, Trace } from "@keelson/retrieval";
import type { MemoryDeps } from "./deps.js";
import type { RecordFormat } from "./importing/format.js";
import { type ImportRequest, importPath } from "./importing/import-path.js";
import { asRecordFormat, type EventFormat } from "./importing/import-records.js";
import type { ImportCounts } from "./importing/tally.js";
import { transcriptFormat } from "./importing/transcript.js";
import { reindex } from "./indexing/reindex.js";
import { readHits } from "./recalling/read-hits.js";
import { locate, type Question, recall } from "./recalling/recall.js";
import type { RecallResult } from "./recalling/result.js";
import { capture, type Note, remember, type Written } from "./writing/notes.js";

export interface MemoryOptions extends MemoryDeps {
  /** More kinds of file for `import` to recognise. */
  readonly formats?: readonly (RecordFormat | EventFormat)[];
}

export interface Memory {
  capture(caller: Caller, note: Note): Promise<Written>;
  remember(
    caller: Caller,
    note: Note,
  ): Promise<Written & { outcome: "committed" | "review_required" }>;
  import(caller: Caller, request: ImportRequest): Promise<ImportCounts>;
  recall(caller: Caller, question: Question): Promise<{ results: RecallResult[]; trace: Trace }>;
  /** The two halves of `recall`, for a caller that journals what it found. */
  locate(caller: Caller, question: Question): Promise<Found>;
  read(caller: Caller, hits: readonly Hit[]): Promise<RecallResult[]>;
  reindex(tx: Transaction): Promise<number>;
}

export function createMemory({ formats: extra = [], ...deps }: MemoryOptions): Memory {
  const formats = [transcriptFormat, ...extra].map((format) =>
    "toEvents" in format ? asRecordFormat(deps, format) : format,
  );
  return {
    capture: (caller, note) => capture(deps, caller, note),
    remember: (caller, note) => remember(deps, caller, note),
    import: (caller, request) => importPath(deps, formats, caller, request),
    recall: (caller, question) => recall(deps, caller, question),
    locate: (caller, question) => locate(deps, caller, question),
    read: (caller, hits) => readHits(deps, caller, hits),
    reindex: (tx) => reindex(deps, tx),
  };
}
