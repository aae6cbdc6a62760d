import { forEachChild, type SyntaxNode } from "unbash";
import { resolvePath } from "../paths/paths.js";
import type { Surroundings } from "../situation.js";
import type { Words } from "./script.js";
import { isKnown, listOperands, UNKNOWN } from "./script.js";

/** What can be told of the shell's state at one point of a script. */
export interface ShellState {
  /** The folders that the shell may be in, if the last command succeeded. */
  folders: string[];
  /** Other folders that it may be in after the statement, since a `cd` can fail or be skipped. */
  unsure: string[];
  variables: Map<string, string | undefined>;
  /** Where the next `popd` leads. */
  pushedFrom?: string[];
  hasWritingFunction?: boolean;
}

const MAX_FOLDERS = 8;

export function mergeFolders(...lists: string[][]): string[] {
  const all = [...new Set(lists.flat())];
  return all.length > MAX_FOLDERS ? [UNKNOWN] : all;
}

/** Copies the state, for a part that may not run or that runs in a subshell. */
export const forkState = (scope: ShellState): ShellState => ({
  ...scope,
  unsure: [],
  variables: new Map(scope.variables),
});

export function endStatement(scope: ShellState): void {
  scope.folders = mergeFolders(scope.folders, scope.unsure);
  scope.unsure = [];
}

export function changeFolder(scope: ShellState, words: Words, where: Surroundings): void {
  const [target = "~"] = listOperands(words);
  const { pushedFrom } = scope;
  scope.pushedFrom =
    words[0] === "pushd" ? scope.folders : words[0] === "cd" ? pushedFrom : undefined;
  if (words.join() === "popd" && pushedFrom) {
    scope.folders = pushedFrom;
    return;
  }
  const goesBack = words[0] === "popd" || words.includes("-") || target.startsWith("+");
  const targets = scope.folders.flatMap((folder) => {
    const isLost = goesBack || !isKnown(target) || (!isKnown(folder) && !/^[/~]/.test(target));
    return isLost ? UNKNOWN : resolvePath(target, { ...where, folder });
  });
  const isSure = targets.every((one) => isKnown(one) && where.files?.isFolder(one));
  if (!isSure) scope.unsure = mergeFolders(scope.unsure, scope.folders);
  scope.folders = mergeFolders(targets);
}

/** Builtins that set the variables which they are given the names of. */
const SETTERS =
  /^(read|readarray|mapfile|printf|unset|getopts|let|declare|typeset|local|export|readonly|command|builtin)$/;

/** A variable's value is followed only if one place sets it, so that no branch or loop can give it another. */
export function findSteadyVariables(script: SyntaxNode) {
  const counts = new Map<string, number>();
  let isOpen = false;
  const count = (name: string, times = 1) => counts.set(name, (counts.get(name) ?? 0) + times);

  function visit(node: SyntaxNode): void {
    if (node.type === "Assignment") count(node.name, node.append || node.index ? 2 : 1);
    if (node.type === "For" || node.type === "Select") count(node.name.value);
    if (node.type === "ParameterExpansion" && node.operation?.operator.endsWith("="))
      count(node.parameter, 2);
    if (node.type === "Command") {
      const name = node.name?.value ?? "";
      const words = node.args.filter((word) => word.type === "Word");
      const sets =
        SETTERS.test(name) &&
        (name !== "printf" || words.some(({ value }) => value.startsWith("-v")));
      if (sets) for (const { value } of words) count(value.replace(/^-v|=.*/s, ""), 2);
      isOpen ||= name === "eval" || (sets && words.some(({ text }) => /[$`]|^-\w*n$/.test(text)));
      isOpen ||=
        !node.name &&
        node.prefix.some((one) => one.type === "Assignment" && /^(IFS|PWD|CDPATH)$/.test(one.name));
    }
    forEachChild(node, visit);
  }
  visit(script);
  return {
    isSteady: (name: string) => !isOpen && counts.get(name) === 1,
    changes: (name: string) => isOpen || counts.has(name),
  };
}
