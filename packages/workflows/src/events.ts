import { ArtifactRef, defineEvent, Id, StoredCaller } from "@keelson/core-contracts";
import { z } from "zod";
import { Prediction } from "./prediction.js";

const own = { producers: ["workflows"], consumers: ["workflows"] };

export const RunBudget = z.strictObject({
  /** Calls and prompts. */
  steps: z.int().min(1).max(100_000).optional(),
  tokens: z.int().min(1).optional(),
  /** Time at work. A run uses none while it is suspended to wait for a person or a time. */
  seconds: z.number().positive().max(31_536_000).optional(),
});
export type RunBudget = z.infer<typeof RunBudget>;

export const WorkflowPinned = defineEvent({
  type: "workflow.pinned",
  summary:
    "The definition that a run keeps to, whatever is installed later. Its origin is its author's.",
  ...own,
  payload: z.strictObject({ definition: z.unknown(), installed: ArtifactRef.optional() }),
});

export const WorkflowStarted = defineEvent({
  type: "workflow.started",
  summary: "For whom a workflow runs, with what inputs and within what budget.",
  ...own,
  payload: z.strictObject({
    caller: StoredCaller,
    inputs: z.record(z.string(), z.unknown()),
    folder: z.string().optional(),
    schedule: z.string().optional(),
    budget: RunBudget,
  }),
});

/** The event that holds a simulated plan's steps. */
export const RunPredicted = defineEvent({
  type: "run.predicted",
  summary:
    "The steps and verdicts that a plan would have had. None was taken, and none permits anything.",
  ...own,
  payload: z.strictObject({ steps: z.array(Prediction) }),
});

export const ScheduleFired = defineEvent({
  type: "schedule.fired",
  summary: "The schedule whose stream this is started a run.",
  ...own,
  payload: z.strictObject({
    run: Id,
    /** When the schedule's job last ended, which tells one firing from the next. */
    since: z.int(),
  }),
});

export const StepsStop = z.strictObject({
  reason: z.enum([
    "timeout",
    "won",
    "failed",
    "cancelled",
    "steps",
    "tokens",
    "seconds",
    "access_lost",
  ]),
  /** The branch that won, or that failed first. */
  branch: z.int().optional(),
});
export type StepsStop = z.infer<typeof StepsStop>;

export const StepsStopped = defineEvent({
  type: "workflow.steps_stopped",
  summary: "No more of the steps inside this one are to begin, and why.",
  ...own,
  payload: StepsStop.extend({ key: Id }),
});

/** The event types that workflows and schedules append, for `createJournal`. */
export const workflowEvents = [
  WorkflowPinned,
  WorkflowStarted,
  StepsStopped,
  RunPredicted,
  ScheduleFired,
];
