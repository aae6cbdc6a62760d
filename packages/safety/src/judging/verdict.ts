import { z } from "zod";

/** Reasons are a closed list. `rule` is the policy entry that decided, if one did. */
export const Verdict = z.discriminatedUnion("verdict", [
  z.object({
    verdict: z.literal("allow"),
    reason: z.enum(["rule_allows", "person_approved"]),
    rule: z.string(),
  }),
  z.object({
    verdict: z.literal("ask"),
    reason: z.enum(["rule_asks", "effect_needs_approval"]),
    rule: z.string(),
  }),
  z.object({
    verdict: z.literal("deny"),
    reason: z.enum([
      "rule_forbids",
      "no_rule_matches",
      "not_granted",
      "unknown_tool",
      "invalid_arguments",
      "person_declined",
      "checkpoint_error",
    ]),
    rule: z.string().optional(),
    detail: z.string().optional(),
  }),
]);
export type Verdict = z.infer<typeof Verdict>;

const EXPLANATIONS: Readonly<Record<Verdict["reason"], string>> = {
  rule_allows: "the policy allows it",
  person_approved: "a person approved it",
  rule_asks: "the policy wants a person's approval",
  effect_needs_approval: "a tool with this effect needs a person's approval",
  rule_forbids: "the policy forbids it",
  no_rule_matches: "the policy does not list this tool",
  not_granted: "the caller's key does not cover this tool",
  unknown_tool: "there is no such tool",
  invalid_arguments: "its arguments are not valid",
  person_declined: "a person declined it",
  checkpoint_error: "it could not be judged",
};

/** A verdict's reason in words, as the end of a sentence. */
export function explainVerdict(verdict: Verdict): string {
  const detail = verdict.verdict === "deny" && verdict.detail;
  return detail ? `${EXPLANATIONS[verdict.reason]}: ${detail}` : EXPLANATIONS[verdict.reason];
}
