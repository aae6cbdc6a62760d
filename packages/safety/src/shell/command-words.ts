import type { Command as Parsed, ParsedScript, Redirection, SyntaxNode } from "unbash";
import { type Expansions, expand, expandWhole } from "./expand.js";
import { outputOf } from "./outputs.js";
import type { Reader } from "./reader.js";
import type { Scope } from "./scope.js";
import { type Command, UNKNOWN } from "./script.js";

export function expansions(reader: Reader, scope: Scope): Expansions {
  const [folder = UNKNOWN, other] = scope.folders;
  return {
    variable: (name) =>
      name === "PWD" && other === undefined ? folder : (scope.variables.get(name) ?? UNKNOWN),
    output(script: ParsedScript | undefined) {
      const [only, more] = script?.commands.map(({ command }) => command) ?? [];
      if (!only || more || --reader.budget.steps < 0) return UNKNOWN;
      const pipeline = expandEach(reader, only.type === "Pipeline" ? only.commands : [only], scope);
      return outputOf(pipeline, scope.folders, reader.where.root ?? reader.where.folder ?? "/");
    },
  };
}

export function expandCommand(reader: Reader, { name, args }: Parsed, scope: Scope): string[] {
  const known = expansions(reader, scope);
  return [...(name ? [name] : []), ...args].flatMap((word) =>
    word.type === "Word"
      ? expand(word, known)
      : `${word.name}=${word.value.type === "Word" ? expandWhole(word.value, known) : UNKNOWN}`,
  );
}

export const expandEach = (reader: Reader, nodes: readonly SyntaxNode[], scope: Scope) =>
  nodes.map((node) => (node.type === "Command" ? expandCommand(reader, node, scope) : [UNKNOWN]));

export function redirectsOf(reader: Reader, all: readonly Redirection[], scope: Scope) {
  const known = expansions(reader, scope);
  const redirects: Command["redirects"][number][] = [];
  let input: string | undefined;
  for (const one of all) {
    if (one.type === "HereDoc")
      input = expandWhole({ value: one.body.text, parts: one.body.parts }, known);
    else if (one.type === "HereString") input = one.target && expandWhole(one.target, known);
    else {
      for (const path of one.target ? expand(one.target, known) : []) {
        const isDescriptor = one.operator.endsWith("&") && /^(\d+-?|-)$/.test(path);
        if (!isDescriptor) redirects.push({ path, writes: one.operator.includes(">") });
      }
    }
  }
  return { redirects, input };
}
