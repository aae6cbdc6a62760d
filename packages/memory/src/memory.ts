import type { Caller } from "@keelson/core-contracts";
import type { Workplace } from "@keelson/core-contracts/internal";
import type { Transaction } from "@keelson/database";

import type { Hit } from "@keelson/retrieval";
import type { Seen } from "@keelson/safety/internal";
import type { Summariser } from "./briefing/summarise.js";
import { type MemoryDeps, type Reading, reading, type Writing, within } from "./deps.js";
import type { RecordFormat } from "./importing/format.js";
import { KNOWN_FORMATS } from "./importing/formats/known-formats.js";
import { asEvidence, evidenceOn } from "./reading/as-evidence.js";
import type { RecallResult } from "./reading/item.js";
import { readHits } from "./reading/read-hits.js";
import { type Located, locate, type Question, type RecallOptions } from "./reading/recall.js";
import { createTraceKeeper } from "./reading/traces.js";

export interface MemoryOptions extends MemoryDeps {
  /** More kinds of file for `import` to recognise. */
  readonly formats?: readonly RecordFormat[];
  /** Summarises recent conversations for `resume`. */
  readonly model?: Summariser;
  /** The repository that a folder is in. Without it, nothing is excluded. */
  readonly workplaceOf?: (folder: string) => Workplace;
}

/** The stores and ports that memory's operations work with. */
export interface Memory extends Pick<MemoryOptions, "model" | "workplaceOf"> {
  readonly formats: readonly RecordFormat[];
  /** Flush it before the database closes. */
  readonly traces: ReturnType<typeof createTraceKeeper>;
  reading(caller: Caller): Reading;
  /** Runs `work` in a transaction of its own. */
  writing<Result>(caller: Caller, work: (to: Writing) => Promise<Result>): Promise<Result>;
  within(caller: Caller, tx: Transaction): Writing;
  /** The two halves of recall, for a caller that journals what it found. */
  locate(caller: Caller, question: Question, options?: RecallOptions): Promise<Located>;
  read(caller: Caller, hits: readonly Hit[]): Promise<RecallResult[]>;
  /** For the checkpoint: what is stored about a call's values, and what some hits say. */
  evidenceOn(
    caller: Caller,
    project: string,
    wanted: Parameters<typeof evidenceOn>[2],
  ): Promise<Seen[]>;
  evidenceAt(caller: Caller, hits: readonly Hit[]): Promise<Seen[]>;
}

export function createMemory({ formats = [], model, workplaceOf, ...deps }: MemoryOptions): Memory {
  return {
    model,
    workplaceOf,
    formats: [...formats, ...KNOWN_FORMATS],
    traces: createTraceKeeper(deps),
    reading: (caller) => reading(deps, caller),
    writing: (caller, work) => deps.database.transaction((tx) => work(within(deps, caller, tx))),
    within: (caller, tx) => within(deps, caller, tx),
    locate: (caller, question, options) => locate(reading(deps, caller), question, options),
    read: (caller, hits) => readHits(reading(deps, caller), hits),
    evidenceOn: (caller, project, wanted) => evidenceOn(reading(deps, caller), project, wanted),
    evidenceAt: async (caller, hits) =>
      (await readHits(reading(deps, caller), hits)).map(asEvidence),
  };
}
