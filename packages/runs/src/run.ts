import type { Caller } from "@keelson/core-contracts";
import {
  deriveId,
  FULL_GRANT,
  highestSensitivity,
  intersectGrants,
  weakestOrigin,
} from "@keelson/core-contracts";
import type { Database } from "@keelson/database";
import type { Journal, Spool } from "@keelson/event-store";
import type { Labels } from "@keelson/safety";

/** What every event of one run has in common. */
export interface Run {
  /** The run's stream in the journal, and the correlation id of its events. */
  readonly id: string;
  readonly project: string;
  /** The entity on whose behalf it runs. */
  readonly actor: string;
}

/** Where runs are kept. */
export interface RunStores {
  readonly database: Database;
  readonly journal: Journal;
  /** With it, what a client's run records never waits for another writer. */
  readonly spool?: Spool;
}

/** The fields that place an event in a run. */
export const toEnvelope = ({ id, project, actor }: Run) => ({
  project,
  actor,
  stream: id,
  correlationId: id,
});

/** The identity of an event that a run has at most once, such as its `start` or its `end`. */
export const toMarkIdentity = ({ id }: Pick<Run, "id">, mark: string) => `${mark} of ${id}`;

/** The id of the run that a recording becomes. `ref` is the id that the recording came with. */
export const toRecordedRunId = (project: string, ref: string) => deriveId("run", project, ref);

/** The identity of a recording's event, counted from 1. */
export const toRecordedIdentity = (ref: string, count: number) => `run ${ref} (event ${count})`;

/** The labels of text that is derived from all of these. */
export function combineLabels(first: Labels, ...others: Labels[]): Labels {
  return {
    origin: weakestOrigin(first.origin, ...others.map(({ origin }) => origin)),
    sensitivity: highestSensitivity(first.sensitivity, ...others.map((one) => one.sensitivity)),
  };
}

/** The caller as whom a run recalls. Private memory is recalled only for a model that stays on its owner's machine. */
export function limitRecall(caller: Caller, isModelLocal = false): Caller {
  if (isModelLocal) return caller;
  return {
    ...caller,
    grant: intersectGrants(caller.grant, { ...FULL_GRANT, sensitivity: "internal" }),
  };
}
