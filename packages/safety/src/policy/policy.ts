import { parse, parseYaml, type ToolDescription } from "@keelson/core-contracts";
import { z } from "zod";
import { checkEntries } from "./check-entries.js";
import {
  type ArgumentRule,
  createToolMatcher,
  type ParsedPolicyDefinition,
  PolicyDefinition,
  type ToolRule,
} from "./definition.js";
import { inheritEntries, inheritSettings } from "./extend.js";

/** One entry of a policy's `tools`. */
export interface Rule extends Omit<ToolRule, "arguments" | "sensitive"> {
  /** The tool name or glob that the entry is listed under, and the preset or project that has it, if one does. */
  readonly id: string;
  /** The argument rules, including one for each `sensitive` argument. */
  readonly arguments: readonly (readonly [name: string, rule: ArgumentRule])[];
  /** For a preset's entry: the commands that the policy has said it is not to hold. */
  readonly unheldCommands?: readonly string[];
}

/** A validated policy, from `definePolicy` or `parsePolicy`. */
export interface Policy {
  /** The policy as JSON, with its defaults filled in. `definePolicy` accepts it. */
  readonly definition: ParsedPolicyDefinition;
  /** The entries that it has from the preset that it extends. */
  readonly inherited: Entries;
  /** Lists every entry whose name or glob matches the tool. */
  rulesFor(tool: string): readonly Rule[];
  /** The same among a project's own entries, which can only restrict a call. */
  listProjectRules(project: string, tool: string): readonly Rule[];
}

type Entries = ParsedPolicyDefinition["tools"];

const WholePolicy = z.preprocess(inheritSettings, PolicyDefinition).superRefine(checkEntries);

const buildPolicy = (definition: ParsedPolicyDefinition) =>
  restorePolicy({ definition, inherited: inheritEntries(definition) });

/** Validates a policy that is written as an object. Throws `invalid_input` if it is wrong. */
export const definePolicy = (definition: PolicyDefinition): Policy =>
  buildPolicy(parse(WholePolicy, definition, "policy"));

/** Reads a policy file's text. Errors name `file` and the line. */
export const parsePolicy = (text: string, file: string): Policy =>
  buildPolicy(parseYaml(WholePolicy, text, file));

/** The policy that lists no tool, and has every rule inferred. */
export const defineInferredPolicy = () => definePolicy({ version: 1, unlisted: "infer" });

const MAX_REMEMBERED = 1000;

/** Builds a policy without validation. Use it only on the data of one that this same build made. */
export function restorePolicy({
  definition,
  inherited,
}: Pick<Policy, "definition" | "inherited">): Policy {
  const { tools, extends: preset, loosen, projects = {} } = definition;
  const findOwn = createRuleFinder(tools);
  const findInherited = createRuleFinder(inherited, ` in ${preset}`, loosen?.commands);
  const findInProject = new Map(
    Object.entries(projects).map(([name, own]) => [
      name,
      createRuleFinder(own.tools, ` in project ${name}`),
    ]),
  );
  const remembered = new Map<string, Rule[]>();

  function findRules(tool: string): Rule[] {
    const own = findOwn(tool);
    return own.some(({ replace }) => replace) ? own : [...own, ...findInherited(tool)];
  }

  return {
    definition,
    inherited,
    listProjectRules: (project, tool) => findInProject.get(project)?.(tool) ?? [],
    rulesFor(tool) {
      const found = remembered.get(tool) ?? findRules(tool);
      if (remembered.size < MAX_REMEMBERED) remembered.set(tool, found);
      return found;
    },
  };
}

function createRuleFinder(entries: Entries, place = "", unheldCommands?: readonly string[]) {
  const rules = Object.entries(entries).map(([glob, { sensitive = [], ...rule }]) => {
    const own = new Map(Object.entries(rule.arguments ?? {}));
    const sourced = sensitive.map((name) => {
      const { known, otherwise = "ask" } = own.get(name) ?? {};
      return [name, { from: "trusted", known, otherwise }] as const;
    });
    return {
      rule: { ...rule, id: glob + place, arguments: [...own, ...sourced], unheldCommands },
      matches: createToolMatcher(glob),
    };
  });
  return (tool: string): Rule[] =>
    rules.filter(({ matches }) => matches(tool)).map(({ rule }) => rule);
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
    .flatMap((rule) => (rule.id === name ? listRuledArguments(rule) : []));
  return properties
    ? ruled.filter(
        (one) => !one.startsWith("*") && !names.includes(one.toLowerCase().split(".")[0] ?? ""),
      )
    : [];
}

const listRuledArguments = ({ arguments: named, required = [], caps = [] }: Rule) => [
  ...new Set([...named.map(([name]) => name), ...required, ...caps.map(({ sum }) => sum)]),
];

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
