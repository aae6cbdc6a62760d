import { z } from "zod";
import { type Call, listRules } from "../judging/examine.js";
import type { Policy } from "../policy/policy.js";
import type { Surroundings } from "../situation.js";
import { readKnownSecrets } from "./known-secrets.js";
import { type Findings, maskValue, scanValue } from "./redact-value.js";
import { findSecretSource } from "./secret-files.js";

/** The decision on a tool's result: pass it on, pass it on redacted, or withhold it. */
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

/** A tool's result after `admit`, with the decision on it. */
export interface Admitted<Result> {
  readonly admission: Admission;
  /** The result in its original shape, with credentials replaced. Keep it from the model if it is quarantined. */
  readonly result: Result;
}

/**
 * Decides whether a model may read a tool's result, and redacts credentials in it. The result is
 * text or any JSON value. `length` is the length of the text that the model would read. The call's
 * arguments tell whether it read a file of secrets, and with `where` such files are consulted too.
 */
export async function admit<Result>(
  policy: Policy,
  call: Call,
  given: Result,
  length = typeof given === "string" ? given.length : (JSON.stringify(given)?.length ?? 0),
  where: Surroundings = {},
): Promise<Admitted<Result>> {
  const findings = await scanResult(call.arguments, given, where);
  return decideAdmission(policy, call, given, length, findings);
}

/** The first half of `admit`, which is the costly one: finds a result's credentials. No policy bears on it. */
export function scanResult(args: Call["arguments"], given: unknown, where: Surroundings) {
  const source = findSecretSource(args);
  return scanValue(given, { source, known: readKnownSecrets(source, where) });
}

/** Replaces the credentials in a result that no model is about to read, as `admit` does. */
export async function redactResult<Result>(
  args: Call["arguments"],
  given: Result,
  where: Surroundings,
): Promise<Result> {
  return maskValue(given, await scanResult(args, given, where)).value;
}

/** The second half of `admit`. */
export function decideAdmission<Result>(
  policy: Policy,
  call: Omit<Call, "arguments">,
  given: Result,
  length: number,
  findings: Findings,
): Admitted<Result> {
  const { value: result, kinds } = maskValue(given, findings);
  if (listRules(policy, call).some((rule) => rule.results === "quarantine")) {
    return { result, admission: { outcome: "quarantine", reason: "rule_quarantines" } };
  }
  if (length > policy.definition.maxResultCharacters) {
    return { result, admission: { outcome: "quarantine", reason: "too_large" } };
  }
  if (kinds.length === 0) return { result: given, admission: { outcome: "accept" } };
  return { result, admission: { outcome: "redact", reason: "credential_found", kinds } };
}
