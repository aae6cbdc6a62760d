import { findByName, findByShape } from "../admitting/credential-shapes.js";
import { type Field, oddNamesIn } from "../policy/fields.js";
import type { Rule } from "../policy/policy.js";
import { readingsOf } from "../provenance/decodings.js";
import { linksIn } from "../provenance/links.js";
import { INVISIBLE } from "../provenance/words.js";
import { isKnownValue } from "./destinations.js";
import type { Findings } from "./examination.js";

/**
 * Checks the text that an egress tool would send for credentials and links. Links in the `sourced`
 * fields are skipped, because those fields have a rule of their own.
 */
export function checkOutgoing(
  found: Findings,
  { id: rule, arguments: named }: Rule,
  fields: readonly Field[],
  sourced: ReadonlySet<Field>,
) {
  for (const field of fields) {
    const { path } = field;
    const text = [...oddNamesIn(field), field.text].join(" ");
    const argument = path[0] ?? "";
    found.outgoing.push({ rule, argument, text });
    const readings = checkForCredentials(
      found,
      rule,
      argument,
      `${path.slice(1).join(" ")}: ${text}`,
    );
    for (const value of new Set(sourced.has(field) ? [] : readings.flatMap(linksIn))) {
      if (named.some(([, one]) => isKnownValue(one, value))) continue;
      found.claims.push({
        verdict: "ask",
        rule,
        argument,
        value,
        from: "not_external",
        isLink: true,
      });
    }
  }
}

/**
 * Objects to credentials in a text, and returns the text's decodings. A vendor's key format is
 * certain, so it is denied. A word after "password" is a guess, so a person decides.
 */
export function checkForCredentials(
  { objections }: Findings,
  rule: string,
  argument: string,
  text: string,
) {
  const readings = readingsOf(text.replace(INVISIBLE, ""));
  for (const reading of readings) {
    const [shaped] = findByShape(reading);
    const found = shaped ?? findByName(reading)[0];
    if (!found) continue;
    objections.push({
      verdict: shaped ? "deny" : "ask",
      reason: "secret_leaving",
      rule,
      argument,
      value: `[${found.kind} credential]`,
    });
  }
  return readings;
}
