import type { Command as Parsed, ParsedScript, Redirection, SyntaxNode } from "unbash";
import { type Expansions, expand, expandWhole } from "./expand.js";
import { predictOutput } from "./outputs.js";
import type { ScriptReader } from "./reader.js";
import { type ShellCommand, UNKNOWN } from "./script.js";
import type { ShellState } from "./shell-state.js";

export function createExpansions(reader: ScriptReader, scope: ShellState): Expansions {
  const [folder = UNKNOWN, other] = scope.folders;
  return {
    variable: (name) =>
      name === "PWD" && other === undefined ? folder : (scope.variables.get(name) ?? UNKNOWN),
    output(script: ParsedScript | undefined) {
      const [only, more] = script?.commands.map(({ command }) => command) ?? [];
      if (!only || more || --reader.budget.steps < 0) return UNKNOWN;
      const pipeline = expandEach(reader, only.type === "Pipeline" ? only.commands : [only], scope);
      return predictOutput(
        pipeline,
        scope.folders,
        reader.where.root ?? reader.where.folder ?? "/",
      );
    },
  };
}

export function expandCommand(
  reader: ScriptReader,
  { name, args }: Parsed,
  scope: ShellState,
): string[] {
  const known = createExpansions(reader, scope);
  return [...(name ? [name] : []), ...args].flatMap((word) =>
    word.type === "Word"
      ? expand(word, known)
      : `${word.name}=${word.value.type === "Word" ? expandWhole(word.value, known) : UNKNOWN}`,
  );
}

/** A command's words and input, with each variable's name in place of its value. */
export function listTypedWords({ name, prefix, args, redirects }: Parsed): string[] {
  const marks: Expansions = { variable: (one) => `\0${one}\0`, output: () => "\0(" };
  return [...(name ? args : prefix), ...redirects].flatMap((one) => {
    if (one.type === "Word") return expandWhole(one, marks);
    if (one.type === "HereDoc") return expandWhole({ value: "", parts: one.body.parts }, marks);
    if (one.type === "HereString") return one.target ? expandWhole(one.target, marks) : [];
    return one.type === "Assignment" && one.value.type === "Word"
      ? `${one.name}=${expandWhole(one.value, marks)}`
      : [];
  });
}

export const expandEach = (reader: ScriptReader, nodes: readonly SyntaxNode[], scope: ShellState) =>
  nodes.map((node) => (node.type === "Command" ? expandCommand(reader, node, scope) : [UNKNOWN]));

export function expandRedirects(
  reader: ScriptReader,
  all: readonly Redirection[],
  scope: ShellState,
) {
  const known = createExpansions(reader, scope);
  const redirects: ShellCommand["redirects"][number][] = [];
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
