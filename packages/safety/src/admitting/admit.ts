import { z } from "zod";
import type { Call } from "../judging/examine.js";
import type { Policy } from "../policy/policy.js";
import { redactValue } from "./redact-value.js";

export const Admission = z.discriminatedUnion("outcome", [
  z.object({ outcome: z.literal("accept") }),
  z.object({
    outcome: z.literal("redact"),
    reason: z.literal("credential_found"),
    kinds: z.array(z.string()),
  }),
  z.object({ outcome: z.literal("quarantine"), reason: z.enum(["rule_quarantines", "too_large"]) }),
]);
export type Admission = z.infer<typeof Admission>;

export interface Admitted<Result> {
  readonly admission: Admission;
  /** In its own shape, with each credential replaced. If it is quarantined, the model must not get it. */
  readonly result: Result;
}

/** Admits text, or every string of a JSON value. `length` is that of the text which a model would read. */
export async function admit<Result>(
  policy: Policy,
  { name, alias = name }: Call,
  given: Result,
  length = typeof given === "string" ? given.length : (JSON.stringify(given)?.length ?? 0),
): Promise<Admitted<Result>> {
  const { value: result, kinds } = await redactValue(given);
  if ([name, alias].flatMap(policy.rulesFor).some((rule) => rule.results === "quarantine")) {
    return { result, admission: { outcome: "quarantine", reason: "rule_quarantines" } };
  }
  if (length > policy.definition.maxResultCharacters) {
    return { result, admission: { outcome: "quarantine", reason: "too_large" } };
  }
  if (kinds.length === 0) return { result: given, admission: { outcome: "accept" } };
  return { result, admission: { outcome: "redact", reason: "credential_found", kinds } };
}
