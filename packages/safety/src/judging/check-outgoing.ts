import { findFormattedCredentials } from "../admitting/credential-shapes.js";
import { findNamedCredentials } from "../admitting/named-credentials.js";
import { classifyField } from "../admitting/secret-names.js";
import { findOddNames, type JsonField } from "../policy/fields.js";
import type { Rule } from "../policy/policy.js";
import { listDecodings } from "../provenance/decodings.js";
import { findLinks } from "../provenance/links.js";
import { INVISIBLE } from "../provenance/words.js";
import { isKnownValue } from "./destinations.js";
import type { PolicyFindings } from "./examination.js";

/**
 * Checks the text that an egress tool would send for credentials and links. Links in the `sourced`
 * fields are skipped, because those fields have a rule of their own.
 */
export function checkOutgoing(
  found: PolicyFindings,
  { id: rule, arguments: named }: Rule,
  fields: readonly JsonField[],
  sourced: ReadonlySet<JsonField>,
) {
  for (const field of fields) {
    const { path } = field;
    const text = [...findOddNames(field), field.text].join(" ");
    const argument = path[0] ?? "";
    found.outgoing.push({ rule, argument, text });
    const isCursor = classifyField(path.at(-1) ?? "", path.at(-2)) === "cursor";
    const readings = checkForCredentials(
      found,
      rule,
      argument,
      `${isCursor ? "cursor" : path.slice(1).join(" ")}: ${text}`,
    );
    for (const value of new Set(sourced.has(field) ? [] : readings.flatMap(findLinks))) {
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
  { objections }: PolicyFindings,
  rule: string,
  argument: string,
  text: string,
) {
  const readings = listDecodings(text.replace(INVISIBLE, ""));
  for (const reading of readings) {
    const [shaped] = findFormattedCredentials(reading);
    const found = shaped ?? findNamedCredentials(reading)[0];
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
