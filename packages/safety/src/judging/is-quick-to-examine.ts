import { isPath } from "../inferring/value-shapes.js";
import { flattenFields, selectArguments } from "../policy/fields.js";
import { type Policy, usesInference } from "../policy/policy.js";
import type { CallSituation } from "../situation.js";
import { type Call, listRules } from "./examine.js";
import { listCommandArguments } from "./protect-keelson.js";

const MAX_CHARACTERS = 2000;
/** What starts a glob, a redaction mark, or an escape in a `file:` URL that could stand for either. */
const PATTERN = /[*?[{(%]/;

/**
 * Whether `examine` is sure to take only a moment, so that it needs no time limit. A short call can be slow only
 * where a command line is expanded or a glob is matched.
 */
export function isQuickToExamine(policy: Policy, call: Call, situation: CallSituation): boolean {
  if (situation.limits?.length || situation.projects?.length || !isShort(call.arguments))
    return false;
  const rules = listRules(policy, call);
  const fields = flattenFields(call.arguments);
  return (
    !(usesInference(policy, call.name) && fields.some(isPath)) &&
    rules.every((rule) => rule.arguments.every(([, { except }]) => !except)) &&
    listCommandArguments(rules).every((name) => selectArguments(name, fields).length === 0) &&
    fields.every(({ text }) => !PATTERN.test(text))
  );
}

/** Stops at the limit, however large or deep the value is. Each level of nesting counts as 50 characters. */
function isShort(value: unknown): boolean {
  let room = MAX_CHARACTERS;
  function fits(item: unknown): boolean {
    const isNested = typeof item === "object" && item !== null;
    room -= isNested ? 50 : String(item).length;
    if (room < 0) return false;
    return !isNested || Object.entries(item).every(([name, one]) => fits(name) && fits(one));
  }
  return fits(value);
}
