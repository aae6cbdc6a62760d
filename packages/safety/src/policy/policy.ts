import { Name, parse, parseYaml } from "@keelson/core-contracts";
import picomatch from "picomatch";
import { z } from "zod";

const RuleDefinition = z.strictObject({
  effect: z.enum(["read", "write", "egress", "destructive", "exec"]),
  /** Without one, `read` and `write` are allowed, and the other effects need a person. */
  verdict: z.enum(["allow", "ask", "deny"]).optional(),
  /** `quarantine` keeps the tool's results from the model. */
  results: z.enum(["admit", "quarantine"]).default("admit"),
});

const PolicyDefinition = z.strictObject({
  version: z.preprocess((version: 1 | "1") => (version === "1" ? 1 : version), z.literal(1)),
  /** By tool name, or by a glob such as `list_*`. */
  tools: z
    .record(Name, RuleDefinition)
    .nullish()
    .transform((tools) => tools ?? {}),
  maxResultCharacters: z.int().min(1).max(1_000_000).default(100_000),
});
export type PolicyDefinition = z.input<typeof PolicyDefinition>;

export interface Rule extends z.infer<typeof RuleDefinition> {
  /** The name or glob that it is listed under. */
  readonly id: string;
}

export interface Policy {
  readonly maxResultCharacters: number;
  rulesFor(tool: string): Rule[];
}

export const definePolicy = (definition: PolicyDefinition): Policy =>
  compile(parse(PolicyDefinition, definition, "policy"));

/** Reads a policy file's text. Errors name `file` and the line. */
export const parsePolicy = (text: string, file: string): Policy =>
  compile(parseYaml(PolicyDefinition, text, file));

function compile({ tools, maxResultCharacters }: z.output<typeof PolicyDefinition>): Policy {
  const rules = Object.entries(tools).map(([id, rule]) => {
    // No negation: `!delete_file` would quietly list every other tool.
    const matches = picomatch(id, { dot: true, nonegate: true, noextglob: true });
    return { rule: { id, ...rule }, matches };
  });
  return {
    maxResultCharacters,
    rulesFor: (tool) => rules.filter(({ matches }) => matches(tool)).map(({ rule }) => rule),
  };
}
