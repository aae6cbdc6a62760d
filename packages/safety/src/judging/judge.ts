import { allows, type Grant } from "@keelson/core-contracts";
import type { Policy, Rule } from "../policy/policy.js";
import type { Verdict } from "./verdict.js";

const STRICTEST_FIRST = ["deny", "ask", "allow"] as const;

/** Of all the rules that match, the strictest decides, so the order of a file never matters. */
export function judge(
  policy: Policy,
  grant: Pick<Grant, "tools">,
  call: { name: string },
): Verdict {
  if (!allows(grant.tools, call.name)) return { verdict: "deny", reason: "not_granted" };

  const strictness = ({ verdict }: Verdict) => STRICTEST_FIRST.indexOf(verdict);
  const verdicts = policy.rulesFor(call.name).map(verdictOf);
  const [strictest] = verdicts.sort((a, b) => strictness(a) - strictness(b));
  return strictest ?? { verdict: "deny", reason: "no_rule_matches" };
}

function verdictOf({ id: rule, effect, verdict }: Rule): Verdict {
  if (verdict === "deny") return { verdict, reason: "rule_forbids", rule };
  if (verdict === "ask") return { verdict, reason: "rule_asks", rule };
  if (verdict === "allow" || effect === "read" || effect === "write") {
    return { verdict: "allow", reason: "rule_allows", rule };
  }
  return { verdict: "ask", reason: "effect_needs_approval", rule };
}
