import type { EventType, Origin, Sensitivity } from "@keelson/core-contracts";
import type { JournalEvent } from "@keelson/event-store";
import type { z } from "zod";

/** What every event of one run has in common. */
export interface Run {
  /** Its stream, and its correlation id. */
  readonly id: string;
  readonly project: string;
  readonly actor: string;
}

export interface Labels {
  readonly origin: Origin;
  readonly sensitivity: Sensitivity;
}

/** Journals something more as part of a step. */
export type Recorder = <Schema extends z.ZodType>(
  type: EventType<Schema>,
  payload: z.input<Schema>,
  labels?: Partial<Labels>,
) => Promise<JournalEvent>;

export interface Outcome<Result> {
  readonly result: Result;
  /** Where the result's labels differ from the proposal's. */
  readonly labels?: Partial<Labels>;
}

export interface StepKind<Proposal = unknown, Result = unknown> {
  readonly kind: string;
  readonly proposal: z.ZodType<Proposal>;
  readonly result: z.ZodType<Result>;
}

export interface Step<Proposal, Result> {
  readonly kind: StepKind<Proposal, Result>;
  /** Unique in the run, and the same each time the run is played. */
  readonly key: string;
  /** The event that led to it. */
  readonly causeId: string;
  readonly labels: Labels;
  readonly proposal: Proposal;
  /** Whether it may run again when a crash leaves its outcome unknown. */
  readonly idempotent: boolean;
  /** Returns the result to give in the step's place, or nothing to let it go ahead. */
  refuse?(record: Recorder): Promise<Outcome<Result> | undefined>;
  perform(record: Recorder): Promise<Outcome<Result>>;
}

export interface Finished<Result> {
  readonly outcome: "done" | "refused";
  readonly result: Result;
  readonly event: JournalEvent;
}
