import type { ArtifactStore } from "@keelson/artifact-store";
import { type Caller, type Clock, type IdGenerator, SYSTEM_PROJECT } from "@keelson/core-contracts";
import type { Database, Reader, Transaction } from "@keelson/database";
import type { Journal, Spool } from "@keelson/event-store";

/** What `createEntityGraph` takes. The journal must have `entityEvents`, and the artifact store `entityKinds`. */
export interface EntityGraphDeps {
  readonly database: Database;
  readonly journal: Journal;
  /** With it, a visit is journaled without waiting for another writer. */
  readonly spool?: Spool;
  readonly artifacts: ArtifactStore;
  readonly now: Clock;
  readonly ids: IdGenerator;
  /** Other packages' event types that count as activity of their actor. */
  readonly acts?: readonly string[];
}

export interface GraphReader extends EntityGraphDeps {
  readonly reader: Reader;
}

export interface CallerReader extends GraphReader {
  readonly caller: Caller;
}

export interface GraphWriter extends CallerReader {
  readonly tx: Transaction;
}

/** Runs `work` on one consistent snapshot of the graph. */
export const readGraph = <Result>(
  deps: EntityGraphDeps,
  work: (from: GraphReader) => Promise<Result>,
) => deps.database.snapshot((reader) => work({ ...deps, reader }));

/** The labels of every record about an entity: it is in no user's project, and only owners may read it. */
export const buildLabels = (caller: Caller) =>
  ({ project: SYSTEM_PROJECT, origin: caller.speaksAs.user, sensitivity: "secret" }) as const;
