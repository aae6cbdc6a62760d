import type { ArtifactStore } from "@keelson/artifact-store";
import type { Caller } from "@keelson/core-contracts";
import { type Clock, type Ids, SYSTEM_PROJECT } from "@keelson/core-contracts/internal";
import type { Database, Reader, Transaction } from "@keelson/database";
import type { Journal } from "@keelson/event-store";

export interface EntityGraphDeps {
  readonly database: Database;
  readonly journal: Journal;
  readonly artifacts: ArtifactStore;
  readonly now: Clock;
  readonly ids: Ids;
  /** The types of other packages' events that show their actor at work. */
  readonly acts?: readonly string[];
}

export interface Reading extends EntityGraphDeps {
  readonly reader: Reader;
}

export interface Writing extends Reading {
  readonly tx: Transaction;
  readonly caller: Caller;
}

/** Reads one state of the graph. */
export const reading = <Result>(deps: EntityGraphDeps, work: (from: Reading) => Promise<Result>) =>
  deps.database.snapshot((reader) => work({ ...deps, reader }));

/** How everything about an entity is filed: in no user's project, and for owners only. */
export const filingBy = (caller: Caller) =>
  ({ project: SYSTEM_PROJECT, origin: caller.speaksAs.user, sensitivity: "secret" }) as const;
