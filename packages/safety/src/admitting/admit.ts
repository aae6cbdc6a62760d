import { z } from "zod";
import type { Policy } from "../policy/policy.js";
import { redactCredentials } from "./redact-credentials.js";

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

export interface Admitted {
  readonly admission: Admission;
  /** What the model may read. */
  readonly text: string;
  /** What a person may read instead, with credentials redacted. A result too large is not kept. */
  readonly withheld?: string;
}

export async function admit(policy: Policy, tool: string, result: string): Promise<Admitted> {
  const limit = policy.maxResultCharacters;
  if (result.length > limit) {
    return {
      admission: { outcome: "quarantine", reason: "too_large" },
      text: `[The result was withheld: it has ${result.length} characters, and the limit is ${limit}. Ask for less.]`,
    };
  }

  const { text, kinds } = await redactCredentials(result);
  if (policy.rulesFor(tool).some((rule) => rule.results === "quarantine")) {
    return {
      admission: { outcome: "quarantine", reason: "rule_quarantines" },
      text: "[The call ran, but the policy withholds its result.]",
      withheld: text,
    };
  }
  if (kinds.length === 0) return { admission: { outcome: "accept" }, text };
  return { admission: { outcome: "redact", reason: "credential_found", kinds }, text };
}
