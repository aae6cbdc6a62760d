import type { ArtifactStore } from "@keelson/artifact-store";
import type { Caller, Clock, Ids, Person } from "@keelson/core-contracts/internal";
import type { Database, Reader, Transaction } from "@keelson/database";
import type { Journal } from "@keelson/event-store";
import type { Embedder, Reranker } from "@keelson/inference";
import type { TextIndex } from "@keelson/retrieval";

export interface MemoryDeps {
  readonly database: Database;
  readonly journal: Journal;
  readonly artifacts: ArtifactStore;
  readonly index: TextIndex;
  readonly now: Clock;
  readonly ids: Ids;
  /** Without these, recall goes by words alone. */
  readonly embedder?: Embedder;
  readonly reranker?: Reranker;
  /** Those whom memories may link to. It gives the very same list until that changes. */
  readonly people?: (reader: Reader) => Promise<readonly Person[]>;
  /** Rebuilds another package's index, whenever memory's is. */
  readonly alsoReindex?: (tx: Transaction) => Promise<void>;
}

/** The stores, as one caller reads them. */
export interface ReadContext extends MemoryDeps {
  readonly caller: Caller;
  readonly reader: Reader;
}

/** The same inside a transaction, where reads see what has been written so far. */
export interface WriteContext extends ReadContext {
  readonly tx: Transaction;
}

export const createReadContext = (deps: MemoryDeps, caller: Caller): ReadContext => ({
  ...deps,
  caller,
  reader: deps.database,
});

export const createWriteContext = (
  deps: MemoryDeps,
  caller: Caller,
  tx: Transaction,
): WriteContext => ({
  ...deps,
  caller,
  reader: tx,
  tx,
});

/** Makes a project's writers take turns, so that each sees the duplicates and conflicts before it. */
export async function lockProjects(
  { tx }: WriteContext,
  projects: Iterable<string>,
): Promise<void> {
  for (const project of [...new Set(projects)].sort()) await tx.lock(`memory ${project}`);
}
