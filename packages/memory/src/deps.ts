import type { ArtifactStore } from "@keelson/artifact-store";
import type { Caller, Clock, IdGenerator, Person } from "@keelson/core-contracts";
import type { Database, Reader, Transaction } from "@keelson/database";
import type { Journal } from "@keelson/event-store";
import type { Embedder, Reranker } from "@keelson/inference";
import type { TextIndex } from "@keelson/retrieval";
import type { Surroundings } from "@keelson/safety";
import type { WorkplaceFiles } from "./scopes/files.js";
import { grantPersonalProjects } from "./scopes/personal-projects.js";

/** Another project that holds some of a repository's memory. */
export interface EarlierProject {
  readonly project: string;
  /** What it has stored since this time is not the repository's. */
  readonly until?: number;
}

/** A repository's working tree. */
export interface WorkingTree {
  readonly top: string;
  /** The top of the main checkout, of which this may be a worktree. */
  readonly main?: string;
  readonly branch?: string;
}

/** A file that was deleted or renamed. It has no time if that is not committed yet. */
export interface FileRemoval {
  readonly path: string;
  readonly renamedTo?: string;
  readonly time?: number;
}

/** What git knows of some files, by their paths from the repository's top. */
export interface FileHistory {
  readonly present: readonly string[];
  readonly removals: readonly FileRemoval[];
}

/** Says which project holds the work that was done in a folder. The runtime supplies it. */
export interface FolderProjects {
  /**
   * Finds the project for past work in a folder, which need not exist any more. Work in a folder
   * outside any repository belongs with `start`, where its conversation began, and failing that in
   * `otherwise`, if it is given. A repository that is new is recorded, unless this `isTrial`.
   */
  findForImport(
    folder: string,
    options: { start: string; otherwise?: string; isTrial: boolean },
  ): Promise<string>;
  /** Lists the other projects that hold memory of a folder's repository. */
  listEarlier(reader: Reader, folder: string): Promise<EarlierProject[]>;
  /** Finds the working tree that a folder is in, without running git. */
  findCheckout(folder: string): WorkingTree | undefined;
  /** Describes the disk as a call that was made in a folder saw it. */
  describeFolder(folder: string): Surroundings;
  /** Asks git about the files whose paths end with these names, from a time on. */
  traceFiles(
    top: string,
    wanted: { names: readonly string[]; since: number },
  ): Promise<FileHistory>;
}

/** The stores and models that memory works with. */
export interface MemoryDeps {
  readonly database: Database;
  readonly journal: Journal;
  readonly artifacts: ArtifactStore;
  readonly index: TextIndex;
  readonly now: Clock;
  readonly ids: IdGenerator;
  /** Without an embedder or a reranker, recall ranks by words alone. */
  readonly embedder?: Embedder;
  readonly reranker?: Reranker;
  /**
   * Lists the people that memories may link to. It must return the same array until the list
   * changes, because look-ups are cached by it.
   */
  readonly people?: (reader: Reader) => Promise<readonly Person[]>;
  /** Knows the project of each folder. Without it, a folder does not decide a project. */
  readonly projects?: FolderProjects;
  /** Without it there is no team memory, and no instruction file is read. */
  readonly files?: WorkplaceFiles;
  /** Rebuilds another package's index, whenever memory's is. */
  readonly onReindex?: (tx: Transaction) => Promise<void>;
}

/** The stores, with the caller on whose behalf they are read. Get one from a `Memory`. */
export interface ReadContext extends MemoryDeps {
  readonly caller: Caller;
  readonly reader: Reader;
}

/** A `ReadContext` inside a transaction, whose reads see what it has written so far. */
export interface WriteContext extends ReadContext {
  readonly tx: Transaction;
}

export const createReadContext = (deps: MemoryDeps, caller: Caller): ReadContext => ({
  ...deps,
  caller: grantPersonalProjects(caller),
  reader: deps.database,
});

export const createWriteContext = (
  deps: MemoryDeps,
  caller: Caller,
  tx: Transaction,
): WriteContext => ({
  ...deps,
  caller: grantPersonalProjects(caller),
  reader: tx,
  tx,
});

/** Runs `work` in a transaction of its own, as the same caller. */
export const transact = <Result>(from: ReadContext, work: (to: WriteContext) => Promise<Result>) =>
  from.database.transaction((tx) => work(createWriteContext(from, from.caller, tx)));

/**
 * Locks these projects until the transaction ends, so that each writer sees the duplicates and
 * conflicts that the previous one stored.
 */
export async function lockProjects(
  { tx }: WriteContext,
  projects: Iterable<string>,
): Promise<void> {
  for (const project of [...new Set(projects)].sort()) await tx.lock(`memory ${project}`);
}
