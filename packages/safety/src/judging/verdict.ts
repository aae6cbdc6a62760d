import { z } from "zod";
import { Source } from "../provenance/seen.js";
import { SHELL_EFFECTS } from "../shell/effects/names.js";

/** Every reason, as the end of a sentence. */
const ALLOWED = {
  rule_allows: "the policy allows it",
  left_to_client: "the policy leaves this tool to the client's own permissions",
  person_allowed: "a person has allowed this from now on",
  person_approved: "a person approved it",
};

const OBJECTIONS = {
  rule_asks: "the policy wants a person's approval",
  rule_forbids: "the policy forbids it",
  no_rule_matches: "the policy does not list this tool",
  effect_needs_approval: "a tool with this effect needs a person's approval",
  unattended: "nobody is watching this run, and the tool does more than read",
  not_requested: "the user has not asked for this",
  value_untrusted: "it came from text that the user did not write",
  value_unvouched: "neither the user nor a trusted result supplied it",
  link_untrusted: "this link came from text that the user did not write",
  not_end_user: "it must be the end user whom the caller acts for",
  path_not_allowed: "the policy keeps this tool from that path",
  host_not_allowed: "the policy does not list that host",
  argument_missing: "the policy requires this argument",
  out_of_bounds: "it is not a number within the policy's bounds",
  pattern_failed: "it does not have the form that the policy requires",
  command_not_allowed: "the policy does not allow this command",
  command_effect: "the policy guards against what this command does",
  command_unreadable: "what the command would do cannot be told",
  secret_leaving: "it would send a credential out",
  sensitive_leaving: "it would send a sensitive memory out",
  mark_written: "it would write a redaction mark in place of a secret",
  keelson_protected: "agents may not touch Keelson's own data, policy or commands",
  definition_changed: "the tool's definition has changed since it was approved",
  rate_exceeded: "the policy's rate limit has been reached",
  cap_exceeded: "it would take the sum past the policy's cap",
  not_granted: "the caller's access does not cover this tool",
  run_paused: "a person has paused this run",
  run_cancelled: "a person has cancelled this run",
  unknown_tool: "there is no such tool",
  invalid_arguments: "its arguments are not valid",
  person_declined: "a person declined it",
  checkpoint_error: "it could not be judged",
};

export const REASONS = { ...ALLOWED, ...OBJECTIONS };

const toKeyEnum = <Name extends string>(record: Record<Name, string>) =>
  z.enum(Object.keys(record) as Name[]);
const rule = z.string().optional().describe("The policy's entry that decided, if one did.");

/** One reason to hold or deny a call. */
export const Objection = z.object({
  verdict: z.enum(["ask", "deny"]),
  reason: toKeyEnum(OBJECTIONS),
  rule,
  argument: z.string().optional(),
  value: z.string().optional().describe("What in the argument it is about."),
  source: Source.optional().describe("Where the value came from."),
  effect: z.enum(SHELL_EFFECTS).optional().describe("What a command would do."),
  detail: z.string().optional(),
  change: z
    .object({ before: z.string(), after: z.string() })
    .optional()
    .describe("A tool's definition, as JSON."),
});
export type Objection = z.infer<typeof Objection>;

/** The decision on a call. If the call is not allowed, the verdict is its strictest objection. */
export const Verdict = z.discriminatedUnion("verdict", [
  z.object({ verdict: z.literal("allow"), reason: toKeyEnum(ALLOWED), rule }),
  Objection.extend({ others: z.array(Objection).optional() }),
]);
export type Verdict = z.infer<typeof Verdict>;

/** Lists all of a verdict's objections, the deciding one first. */
export function listObjections(verdict: Verdict): Objection[] {
  if (verdict.verdict === "allow") return [];
  const { others = [], ...first } = verdict;
  return [first, ...others];
}
