import { parse, parseYaml, type ToolDescription } from "@keelson/core-contracts";
import {
  type ArgumentRule,
  createToolMatcher,
  type ParsedPolicyDefinition,
  PolicyDefinition,
  type ToolRule,
} from "./definition.js";

/** One entry of a policy's `tools`. */
export interface Rule extends Omit<ToolRule, "arguments" | "sensitive"> {
  /** The tool name or glob that the entry is listed under. */
  readonly id: string;
  /** The argument rules, including one for each `sensitive` argument. */
  readonly arguments: readonly (readonly [name: string, rule: ArgumentRule])[];
}

/** A validated policy, from `definePolicy` or `parsePolicy`. */
export interface Policy {
  /** The policy as JSON, with its defaults filled in. `definePolicy` accepts it. */
  readonly definition: ParsedPolicyDefinition;
  /** Lists every entry whose name or glob matches the tool. */
  rulesFor(tool: string): readonly Rule[];
}

/** Validates a policy that is written as an object. Throws `invalid_input` if it is wrong. */
export const definePolicy = (definition: PolicyDefinition): Policy =>
  restorePolicy(parse(PolicyDefinition, definition, "policy"));

/** Reads a policy file's text. Errors name `file` and the line. */
export const parsePolicy = (text: string, file: string): Policy =>
  restorePolicy(parseYaml(PolicyDefinition, text, file));

const MAX_REMEMBERED = 1000;

/** Builds a policy without validation. Use it only on a `definition` that this same build made. */
export function restorePolicy(definition: ParsedPolicyDefinition): Policy {
  const rules = Object.entries(definition.tools).map(([id, { sensitive = [], ...rule }]) => {
    const own = new Map(Object.entries(rule.arguments ?? {}));
    const sourced = sensitive.map((name) => {
      const { known, otherwise = "ask" } = own.get(name) ?? {};
      return [name, { from: "trusted", known, otherwise }] as const;
    });
    return {
      rule: { ...rule, id, arguments: [...own, ...sourced] },
      matches: createToolMatcher(id),
    };
  });
  const remembered = new Map<string, Rule[]>();

  return {
    definition,
    rulesFor(tool) {
      const found =
        remembered.get(tool) ??
        rules.filter(({ matches }) => matches(tool)).map(({ rule }) => rule);
      if (remembered.size < MAX_REMEMBERED) remembered.set(tool, found);
      return found;
    },
  };
}

/** Whether the policy says that a tool only reads. An unlisted tool may do anything. */
export function isReadOnlyTool(policy: Policy, tool: string): boolean {
  const rules = policy.rulesFor(tool);
  return rules.length > 0 && rules.every(({ effect }) => effect === "read");
}

/** Whether a tool's rule is worked out: it has no entry under `unlisted: infer`, or an entry asks for that too. */
export function usesInference(policy: Policy, tool: string): boolean {
  const rules = policy.rulesFor(tool);
  return rules.length > 0
    ? rules.some(({ infer }) => infer)
    : policy.definition.unlisted === "infer";
}

/** Lists the arguments that a tool's own entry has rules for but its schema lacks, such as typos. */
export function findUnknownArguments(
  policy: Policy,
  { name, inputSchema: { properties } }: ToolDescription,
): string[] {
  const names = Object.keys(properties ?? {}).map((one) => one.toLowerCase());
  const ruled = policy
    .rulesFor(name)
    .flatMap((rule) => (rule.id === name ? rule.arguments.map(([one]) => one) : []));
  return properties
    ? ruled.filter(
        (one) => !one.startsWith("*") && !names.includes(one.toLowerCase().split(".")[0] ?? ""),
      )
    : [];
}

/** How long a tool's result may be reused, if at all. */
export function getCacheSeconds(policy: Policy, tool: string): number | undefined {
  const given = policy.rulesFor(tool).flatMap(({ cacheSeconds }) => cacheSeconds ?? []);
  return given.length > 0 && isReadOnlyTool(policy, tool) ? Math.min(...given) : undefined;
}

/** Whether a call whose outcome is unknown may run again. `declared` is what the tool's own author says. */
export function mayRepeat(policy: Policy, tool: string, declared = false): boolean {
  const said = policy.rulesFor(tool).flatMap(({ idempotent }) => idempotent ?? []);
  return said.length > 0 ? said.every(Boolean) : declared || isReadOnlyTool(policy, tool);
}
