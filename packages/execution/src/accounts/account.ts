import { Usage } from "@keelson/inference/internal";
import { RecallResult } from "@keelson/memory/internal";
import { Admission, Verdict } from "@keelson/safety/internal";
import { z } from "zod";
import { ModelAnswered, OutcomeReported, RunStatus } from "../events.js";
import { WorkflowAccount } from "../workflows/account.js";
import { Prediction } from "../workflows/prediction.js";

export const CallAccount = z.object({
  tool: z.string(),
  arguments: z.string().describe("As the model wrote them."),
  outcome: z
    .enum(["done", "failed", "refused", "not_run", "unknown"])
    .describe("It is unknown if the call was started and no result was journaled."),
  verdict: Verdict.optional(),
  explanation: z.string().optional(),
  admission: Admission.optional(),
  result: z.string().optional().describe("What the model was told."),
  hold: z.string().optional().describe("The id under which it, or its result, was held."),
  observed: z.boolean().optional().describe("The verdict was only recorded."),
  reused: z.boolean().optional().describe("An earlier call's result stood in for it."),
});
export type CallAccount = z.infer<typeof CallAccount>;

/** A run, as the journal tells it. */
export const Account = z.object({
  id: z.string(),
  project: z.string(),
  status: z
    .enum([
      ...RunStatus.options,
      "unfinished",
      "waiting",
      "paused",
      "mediated",
      "redacted",
      "withheld",
    ])
    .describe("A mediated run is a client's own, and has no end."),
  error: z.string().optional(),
  model: z.string().optional(),
  endUser: z.string().optional(),
  task: z.string().optional(),
  recalled: z.array(RecallResult),
  calls: z.array(CallAccount),
  answer: z.string().optional(),
  workflow: WorkflowAccount.optional().describe("For a workflow's run, or a plan's."),
  predicted: z.array(Prediction).optional().describe("For a plan that was only simulated."),
  skills: z.array(z.string()).optional().describe("Those that it loaded, as NAME@VERSION."),
  macros: z
    .array(z.string())
    .optional()
    .describe("For each turn that a macro took in the model's place, its name."),
  compactions: z.int().optional().describe("How often its conversation was compacted."),
  report: OutcomeReported.payload
    .optional()
    .describe("The last verified report of its outcome, or else the last claim."),
  requests: z
    .array(
      ModelAnswered.payload.pick({ model: true, outcome: true, plan: true, route: true }).strip(),
    )
    .describe("Those through the gateway: how each was planned, and how it ended."),
  routes: z.array(z.string()).describe("Those that answered for the model."),
  usage: Usage,
  events: z.int().describe("How many events the account was made from."),
});
export type Account = z.infer<typeof Account>;
