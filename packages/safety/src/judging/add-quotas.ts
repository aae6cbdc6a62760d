import { type JsonField, selectArguments } from "../policy/fields.js";
import type { Rule } from "../policy/policy.js";
import { parseNumber } from "./check-argument.js";
import type { PolicyFindings } from "./examination.js";

/** Notes what a call would take of its entry's rate and caps. An amount that cannot be added up is denied. */
export function addQuotas(
  { objections, quotas }: PolicyFindings,
  { id: rule, rate, caps = [] }: Rule,
  fields: readonly JsonField[],
): void {
  if (rate) quotas.push({ rule, amounts: [1], max: rate.calls, seconds: rate.seconds });
  for (const { sum: argument, max, seconds } of caps) {
    const texts = selectArguments(argument, fields).flatMap((one) => (one.isEmpty ? [] : one.text));
    // A negative amount would make room for more.
    const value = texts.find((text) => !(parseNumber(text) >= 0));
    if (value === undefined)
      quotas.push({ rule, argument, amounts: texts.map(parseNumber), max, seconds });
    else objections.push({ verdict: "deny", reason: "out_of_bounds", rule, argument, value });
  }
}
