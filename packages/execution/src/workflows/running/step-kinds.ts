import { Usage } from "@keelson/inference/internal";
import { z } from "zod";

const nothing = z.object({});

/** What a model's step cost. `tokens` is an estimate where the provider told nothing. */
export const Spent = z.object({
  tokens: z.int(),
  usage: Usage.optional(),
  route: z.string().optional(),
});
const Replied = Spent.extend({ text: z.string(), isError: z.boolean() });
export type Replied = z.infer<typeof Replied>;

export const PromptStep = {
  kind: "prompt",
  proposal: z.object({ text: z.string() }),
  result: Replied,
};
/** Its text is the new arguments, as JSON. */
export const RepairStep = {
  kind: "repair",
  proposal: z.object({ problem: z.string() }),
  result: Replied,
};
/** Its text is a workflow, as JSON. */
export const PlanStep = {
  kind: "plan",
  proposal: z.object({ tools: z.array(z.string()) }),
  result: Replied,
};
export const MODEL_KINDS: readonly string[] = [PromptStep, RepairStep, PlanStep].map(
  ({ kind }) => kind,
);

export const VerifyStep = {
  kind: "verify",
  proposal: z.object({ that: z.string() }),
  result: z.object({ accepted: z.boolean(), problem: z.string().optional() }),
};
export const BranchStep = {
  kind: "branch",
  proposal: z.object({ if: z.string() }),
  result: z.object({ taken: z.enum(["then", "else"]) }),
};
export const ItemsStep = { kind: "items", proposal: nothing, result: z.object({ count: z.int() }) };

/** The clock is read once, in a step, so that a run which is played again sees the same time. */
export const TimerStep = {
  kind: "timer",
  proposal: z.object({ ms: z.int() }),
  result: z.object({ until: z.int() }),
};
export const SleepStep = { kind: "sleep", proposal: z.object({ until: z.int() }), result: nothing };

export const Answer = z.enum(["approved", "declined", "done", "not_done", "expired"]);
export type Answer = z.infer<typeof Answer>;
const Answered = z.object({ answer: Answer, text: z.string().optional() });

export const ApprovalStep = {
  kind: "approval",
  proposal: z.object({ question: z.string() }),
  result: Answered,
};
export const SettleStep = { kind: "settle", proposal: nothing, result: Answered };
/** Its text is the result that was withheld. */
export const ReleaseStep = {
  kind: "release",
  proposal: z.object({ handle: z.string() }),
  result: Answered,
};
