import { z } from "zod";

const nothing = z.object({});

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

/** The clock is read once, in a step, so that a resumed run sees the same time. */
export const TimerStep = {
  kind: "timer",
  proposal: z.object({ ms: z.int() }),
  result: z.object({ until: z.int() }),
};
export const SleepStep = { kind: "sleep", proposal: z.object({ until: z.int() }), result: nothing };

export const PersonAnswer = z.enum(["approved", "declined", "done", "not_done", "expired"]);
export type PersonAnswer = z.infer<typeof PersonAnswer>;
const Answered = z.object({ answer: PersonAnswer, text: z.string().optional() });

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
