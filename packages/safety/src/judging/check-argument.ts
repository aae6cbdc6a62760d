import { RE2JS } from "re2js";
import { createForbiddenPathFinder, extractPaths } from "../paths/paths.js";
import type { ArgumentRule } from "../policy/definition.js";
import { findOddNames, type JsonField } from "../policy/fields.js";
import type { Rule } from "../policy/policy.js";
import { splitAddresses } from "../provenance/links.js";
import { splitIdentifier } from "../provenance/words.js";
import { checkShell } from "./check-shell.js";
import { isKnownValue, isListedHost, parseDestinationHost } from "./destinations.js";
import type { ArgumentCheck, PolicyFindings } from "./examination.js";
import type { Objection } from "./verdict.js";

/** Arguments in which an address may have a display name. */
const RECIPIENTS = /(?:^|[._])(?:to|b?cc)$|recipient|mail|participant|attendee|invitee|guest/i;

export function checkArgument(
  found: PolicyFindings,
  check: ArgumentCheck,
  selected: readonly JsonField[],
): void {
  const fields = selected.flatMap((field) => [
    ...(field.isEmpty ? [] : [field]),
    ...findOddNames(field, check.name.split(".").length).map((text) => ({ ...field, text })),
  ]);
  const { name: argument, rule, from, otherwise: verdict, situation } = check;
  const object = (reason: Objection["reason"], value: string) =>
    found.objections.push({ verdict, reason, rule: rule.id, argument, value });

  // A missing argument is denied too, since the tool could take it to mean every customer.
  if (
    from === "end_user" &&
    (fields.length === 0 || fields.some(({ text }) => text !== situation.endUser))
  ) {
    const detail = situation.endUser === undefined ? "the caller names none" : undefined;
    const value = fields.find(({ text }) => text !== situation.endUser)?.text;
    found.objections.push({
      verdict: "deny",
      reason: "not_end_user",
      rule: rule.id,
      argument,
      value,
      detail,
    });
  }

  const findForbiddenPath =
    (check.under || check.except) && createForbiddenPathFinder(check, situation);
  if (check.shell) checkShell(found, check, check.shell, fields);
  for (const { text } of check.shell ? [] : fields) {
    for (const path of findForbiddenPath ? extractPaths(text) : []) {
      const stray = findForbiddenPath?.(path);
      if (stray) object("path_not_allowed", stray);
    }
    for (const one of check.hosts ? splitAddresses(text, true) : []) {
      const host = parseDestinationHost(one);
      if (!host || !isListedHost(check, host)) object("host_not_allowed", host ?? one);
    }
    if (!isWithinBounds(check, text)) object("out_of_bounds", text);
    if (text.trim() !== "")
      for (const value of splitAddresses(text, RECIPIENTS.test(argument)))
        addClaim(found, check, value);
  }
  for (const { text } of fields) if (!matchesPatterns(check, text)) object("pattern_failed", text);
}

function addClaim({ claims }: PolicyFindings, check: ArgumentCheck, value: string): void {
  const { from, name, tool, rule, otherwise: verdict } = check;
  if (!from || from === "end_user" || isKnownValue(check, value)) return;
  const isId = /(?:^|[_.-])ids?_?$|[a-z]I[dD]s?$/.test(name);
  const idOf = isId
    ? splitIdentifier(`${tool} ${name}`).map((word) => word.replace(/s$/, ""))
    : undefined;
  claims.push({
    verdict,
    rule: rule.id,
    argument: name,
    value,
    from,
    idOf,
    destroys: rule.effect === "destructive",
  });
}

/** NaN for anything but a plain decimal number. */
export const parseNumber = (text: string) =>
  /^-?\d+(\.\d+)?(e[+-]?\d+)?$/i.test(text.trim()) ? Number(text) : Number.NaN;

function isWithinBounds({ min, max }: ArgumentRule, text: string): boolean {
  if (min === undefined && max === undefined) return true;
  const number = parseNumber(text);
  return number >= (min ?? -Infinity) && number <= (max ?? Infinity);
}

/** Compiled patterns, cached for as long as their policy entry lives. */
const compiled = new WeakMap<Rule, Map<string, RE2JS>>();

function matchesPatterns({ rule, matches, never }: ArgumentCheck, text: string): boolean {
  if (matches === undefined && never === undefined) return true;
  const patterns = compiled.get(rule) ?? new Map<string, RE2JS>();
  compiled.set(rule, patterns);
  const matcher = (pattern: string) => {
    const ready = patterns.get(pattern) ?? RE2JS.compile(pattern);
    patterns.set(pattern, ready);
    return ready.matcher(text);
  };
  return (
    (matches === undefined || matcher(matches).matches()) &&
    (never === undefined || !matcher(never).find())
  );
}
