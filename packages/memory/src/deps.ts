import type { ArtifactStore } from "@keelson/artifact-store";
import type { Caller } from "@keelson/core-contracts";
import type { Clock, Ids, Person } from "@keelson/core-contracts/internal";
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
export interface Reading extends MemoryDeps {
  readonly caller: Caller;
  readonly reader: Reader;
}

/** The same inside a transaction, where reads see what has been written so far. */
export interface Writing extends Reading {
  readonly tx: Transaction;
}

export const reading = (deps: MemoryDeps, caller: Caller): Reading => ({
  ...deps,
  caller,
  reader: deps.database,
});

export const within = (deps: MemoryDeps, caller: Caller, tx: Transaction): Writing => ({
  ...deps,
  caller,
  reader: tx,
  tx,
});

/** Makes a project's writers take turns, so that each sees the duplicates and conflicts before it. */
export async function lockProjects({ tx }: Writing, projects: Iterable<string>): Promise<void> {
  for (const project of [...new Set(projects)].sort()) await tx.lock(`memory ${project}`);
}
