import { CREDENTIAL_STORES, STARTUP_PLACES } from "../paths/guarded-places.js";
import { readPreset } from "../policy/extend.js";
import type { JsonField } from "../policy/fields.js";
import { type Policy, type Rule, restorePolicy } from "../policy/policy.js";
import { INFERRED, type InferredRule } from "./infer-rule.js";
import { isPath } from "./value-shapes.js";

const MAX_PATH_RULES = 50;
/** One list for every call, since compiled globs are cached by their list. */
const BARRED_FOR_WRITING = [...CREDENTIAL_STORES, ...STARTUP_PLACES];

let coding: Policy | undefined;

export function readPresetRule(tool: string, argument: string) {
  coding ??= restorePolicy({ definition: readPreset("coding"), inherited: {} });
  const rules = coding.rulesFor(tool).flatMap((rule) => rule.arguments);
  return rules.find(([name]) => name === argument)?.[1];
}

/**
 * The rules for an inferred tool's command line and paths, which are the coding preset's. A path may be in any
 * folder, since the tool's files need not be this machine's.
 */
export function borrowRules({ effect }: InferredRule, fields: readonly JsonField[]): Rule {
  const names = new Set(fields.map(({ path }) => path.join(".")));
  const paths = new Set(fields.filter(isPath).map(({ path }) => path.join(".")));
  // Each rule reads the whole call, so past a few, one rule takes every argument for a path.
  if (paths.size > MAX_PATH_RULES) {
    paths.clear();
    for (const set of [names, paths]) set.add("**");
  }
  const rules = [...names].flatMap((name): Rule["arguments"] => {
    if (effect !== "read" && /^(?:command|cmd|command_?line)$/i.test(name)) {
      const shell = readPresetRule("Bash", "command");
      return shell ? [[name, shell]] : [];
    }
    if (!paths.has(name)) return [];
    const except = effect === "read" ? CREDENTIAL_STORES : BARRED_FOR_WRITING;
    return [[name, { except, otherwise: "ask" }]];
  });
  return { id: INFERRED, effect, results: "admit", arguments: rules };
}
