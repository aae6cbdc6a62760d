import { ArtifactRef, defineEvent, Id, StoredCaller } from "@keelson/core-contracts";
import { z } from "zod";
import { Prediction } from "./prediction.js";

const own = { producers: ["workflows"], consumers: ["workflows"] };

export const RunBudget = z.strictObject({
  /** Calls and prompts. */
  steps: z.int().min(1).max(100_000).optional(),
  tokens: z.int().min(1).optional(),
  /** Of work. A run that is suspended, to wait for a person or a time, uses none. */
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
    /** When its job had last ended, which tells one time that it fell due from the next. */
    since: z.int(),
  }),
});

export const Stop = z.strictObject({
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
  /** The one that won, or failed first. */
  branch: z.int().optional(),
});
export type Stop = z.infer<typeof Stop>;

export const StepsStopped = defineEvent({
  type: "workflow.steps_stopped",
  summary: "No more of the steps inside this one are to begin, and why.",
  ...own,
  payload: Stop.extend({ key: Id }),
});

export const workflowEvents = [
  WorkflowPinned,
  WorkflowStarted,

  StepsStopped,
  RunPredicted,
  ScheduleFired,
];
