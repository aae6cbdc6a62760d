import type { EventType } from "@keelson/core-contracts";
import type { JournalEvent } from "@keelson/event-store";
import { deriveEventId, draft } from "@keelson/event-store";
import type { Labels } from "@keelson/safety";
import type { z } from "zod";
import { StepCommitted, StepFinished, StepIntended, StepProposed } from "../events.js";
import type { Run } from "../run.js";
import { toEnvelope } from "../run.js";

/** The shapes of one kind of step's proposal and result. */
export interface StepKind<Proposal = unknown, Result = unknown> {
  readonly kind: string;
  readonly proposal: z.ZodType<Proposal>;
  readonly result: z.ZodType<Result>;
}

/** Journals one more event as part of a step. */
export type RecordInStep = <Schema extends z.ZodType>(
  type: EventType<Schema>,
  payload: z.input<Schema>,
  labels?: Partial<Labels>,
) => Promise<JournalEvent>;

export interface StepOutput<Result> {
  readonly result: Result;
  /** Where the result's labels differ from the proposal's. */
  readonly labels?: Partial<Labels>;
}

/** One thing that a run does, which is journaled before it takes effect. */
export interface Step<Proposal, Result> {
  readonly kind: StepKind<Proposal, Result>;
  /** Unique in the run, and the same each time that the run is resumed. */
  readonly key: string;
  /** The event that led to it. */
  readonly causeId: string;
  readonly labels: Labels;
  readonly proposal: Proposal;
  /** Whether it may run again when a crash leaves its outcome unknown. */
  readonly idempotent: boolean;
  /** Returns the result to give in the step's place, or nothing to let it go ahead. */
  refuse?(record: RecordInStep): Promise<StepOutput<Result> | undefined>;
  perform(record: RecordInStep): Promise<StepOutput<Result>>;
}

/** A step's result, with the event that records it. */
export interface FinishedStep<Result> {
  readonly outcome: "done" | "refused";
  readonly result: Result;
  readonly event: JournalEvent;
}

type Phase = "intent" | "proposal" | "commit" | "result";

const toPhaseIdentity = (run: Run, key: string, phase: Phase) =>
  `${phase} of step ${key} in ${run.id}`;

/** The id that one of a step's events has, or will have. */
export const toPhaseId = (run: Run, key: string, phase: Phase) =>
  deriveEventId(run.project, toPhaseIdentity(run, key, phase));

/** A step's four events. Each has an identity, so journaling one twice is harmless. */
export function draftPhases<Proposal, Result>(
  run: Run,
  step: Pick<Step<Proposal, Result>, "kind" | "key" | "causeId" | "labels" | "proposal">,
) {
  const { key, proposal } = step;
  const name = { key, kind: step.kind.kind };
  // The spreads come last, since Node 20 takes ten times as long to add a field after one.
  const toPhaseEnvelope = (phase: Phase, after?: Phase) => ({
    identity: toPhaseIdentity(run, key, phase),
    causeId: after ? toPhaseId(run, key, after) : step.causeId,
    ...toEnvelope(run),
    ...step.labels,
  });

  return {
    intent: draft(StepIntended, name, toPhaseEnvelope("intent")),
    proposal: draft(StepProposed, { proposal, ...name }, toPhaseEnvelope("proposal", "intent")),
    commit: draft(StepCommitted, name, toPhaseEnvelope("commit", "proposal")),
    result: (outcome: "done" | "refused", { result, labels }: StepOutput<Result>) =>
      draft(
        StepFinished,
        { outcome, result, ...name },
        { ...toPhaseEnvelope("result", outcome === "done" ? "commit" : "proposal"), ...labels },
      ),
  };
}
