import type { Caller, Workplace } from "@keelson/core-contracts";
import type { Transaction } from "@keelson/database";
import type { Hit } from "@keelson/retrieval";
import type { RecallHit } from "@keelson/runs";
import type { Seen } from "@keelson/safety";
import { type ChatMemory, type ChatPrompt, recallForChat } from "./briefing/chat-memory.js";
import type { Summariser } from "./briefing/summarise.js";
import {
  createReadContext,
  createWriteContext,
  type MemoryDeps,
  type ReadContext,
  type WriteContext,
} from "./deps.js";
import type { RecordFormat } from "./importing/format.js";
import { KNOWN_FORMATS } from "./importing/formats/known-formats.js";
import { type findEvidence, toEvidence } from "./reading/evidence.js";
import type { RecallResult } from "./reading/item.js";
import type { LocatedHits, RecallOptions, RecallRequest } from "./reading/recall.js";
import {
  countStoredTurns,
  type EndUserWords,
  findUnstoredTurns,
  type LatestWords,
} from "./reading/stored-turns.js";
import { createTraceKeeper, type TraceKeeper } from "./reading/traces.js";
import { listScopedItems } from "./scopes/merge-scopes.js";
import { findScopedEvidence } from "./scopes/scope-evidence.js";
import { locateInScopes, readHitsInScopes } from "./scopes/scoped-hits.js";
import { type RecalledWork, recallWork } from "./work/recall-work.js";

/** The stores that `createMemory` works on, and its optional ports. */
export interface CreateMemoryOptions extends MemoryDeps {
  /** More kinds of file for `import` to recognise. */
  readonly formats?: readonly RecordFormat[];
  /** Summarises recent conversations for `resume`. */
  readonly model?: Summariser;
  /** Whether an end user's messages are learned from as they are stored. By default they are. */
  readonly learns?: boolean;
  /** Finds the repository that a folder is in. Without this function, no folder is excluded. */
  readonly workplaceOf?: (folder: string) => Workplace;
}

/**
 * Memory on a host's own stores. It gives the contexts that this package's reading and writing
 * functions take.
 */
export interface Memory extends Pick<CreateMemoryOptions, "model" | "learns" | "workplaceOf"> {
  readonly formats: readonly RecordFormat[];
  /** Stores recall's traces. Flush it before the database closes. */
  readonly traces: TraceKeeper;
  /** Gives a context that reads as this caller, outside any transaction. */
  readAs(caller: Caller): ReadContext;
  /** Runs `work` in a transaction of its own. */
  writeAs<Result>(caller: Caller, work: (to: WriteContext) => Promise<Result>): Promise<Result>;
  /** Gives a context that writes in a transaction that the host has opened. */
  joinTransaction(caller: Caller, tx: Transaction): WriteContext;
  /**
   * Recall in two steps, for a caller that journals the hits: `locate` finds them, and `read` loads
   * their text.
   */
  locate(caller: Caller, question: RecallRequest, options?: RecallOptions): Promise<LocatedHits>;
  read(caller: Caller, hits: readonly RecallHit[]): Promise<RecallResult[]>;
  /** Lists a project's items with the caller's own and the team's, as `list` does. */
  list(
    caller: Caller,
    listing: Parameters<typeof listScopedItems>[1],
  ): ReturnType<typeof listScopedItems>;
  /** Finds the records of what coding agents did, for a question about that. */
  recallWork(caller: Caller, question: RecallRequest): Promise<RecalledWork>;
  /** For the gateway: what to add to a prompt, and which of an end user's words are stored already. */
  recallForChat(caller: Caller, prompt: ChatPrompt): Promise<ChatMemory>;
  countStoredTurns(caller: Caller, words: LatestWords): Promise<{ count: number; after?: string }>;
  findUnstoredTurns(caller: Caller, words: EndUserWords): Promise<boolean[]>;
  /**
   * Evidence for the checkpoint: first what is stored about a tool call's values, then the text of
   * given hits.
   */
  findEvidence(
    caller: Caller,
    project: string,
    wanted: Parameters<typeof findEvidence>[2],
  ): Promise<Seen[]>;
  readEvidence(caller: Caller, hits: readonly Hit[]): Promise<Seen[]>;
}

/**
 * Creates memory on stores that a host has opened. The journal needs `memoryEvents`, the
 * artifact store `memoryKinds`, and the database `idempotencyKeys.part`. For memory alone, use `openMemory`.
 */
export function createMemory({
  formats = [],
  model,
  learns = true,
  workplaceOf,
  ...deps
}: CreateMemoryOptions): Memory {
  return {
    model,
    learns,
    workplaceOf,
    formats: [...formats, ...KNOWN_FORMATS],
    traces: createTraceKeeper(deps),
    readAs: (caller) => createReadContext(deps, caller),
    writeAs: (caller, work) =>
      deps.database.transaction((tx) => work(createWriteContext(deps, caller, tx))),
    joinTransaction: (caller, tx) => createWriteContext(deps, caller, tx),
    locate: (caller, question, options) =>
      locateInScopes(createReadContext(deps, caller), question, options),
    read: (caller, hits) => readHitsInScopes(createReadContext(deps, caller), hits),
    list: (caller, listing) => listScopedItems(createReadContext(deps, caller), listing),
    recallWork: (caller, question) => recallWork(createReadContext(deps, caller), question),
    recallForChat: (caller, prompt) => recallForChat(createReadContext(deps, caller), prompt),
    countStoredTurns: (caller, words) => countStoredTurns(createReadContext(deps, caller), words),
    findUnstoredTurns: (caller, words) => findUnstoredTurns(createReadContext(deps, caller), words),
    findEvidence: (caller, project, wanted) =>
      findScopedEvidence(createReadContext(deps, caller), project, wanted),
    readEvidence: async (caller, hits) =>
      (await readHitsInScopes(createReadContext(deps, caller), hits, { isEvidence: true })).map(
        toEvidence,
      ),
  };
}
