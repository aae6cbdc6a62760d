import { forEachChild, parse, type SyntaxNode } from "unbash";
import type { Surroundings } from "../situation.js";
import { createExpansions, expandEach, expandRedirects } from "./command-words.js";
import { spawnsEndlessly } from "./endless-spawning.js";
import { expand } from "./expand.js";
import { listWrittenPaths } from "./file-use.js";
import { predictListedFiles } from "./outputs.js";
import { translatePowerShell } from "./powershell/translate.js";
import { addCommand, readCommand } from "./read-command.js";
import type { PipedInput, ScriptReader } from "./reader.js";
import { isKnown, type ShellScript, UNKNOWN } from "./script.js";
import {
  endStatement,
  findSteadyVariables,
  forkState,
  mergeFolders,
  type ShellState,
} from "./shell-state.js";

const MAX_LENGTH = 500_000;
const MAX_DEPTH = 8;
const MAX_STEPS = 200_000;

/** Works out which commands a command line could run, without running anything. */
export function readScript(line: string, where: Surroundings): ShellScript {
  const script: ShellScript = { line, commands: [], settings: [], doubts: [] };
  const budget = { steps: MAX_STEPS };

  function read(text: string, scope: ShellState, depth: number): void {
    if (text.length > MAX_LENGTH || depth > MAX_DEPTH) throw new RangeError();
    if (!isKnown(text)) script.doubts.push("it holds a NUL character");
    const parsed = parse(text);
    const { isSteady, changes } = findSteadyVariables(parsed);
    for (const name of scope.variables.keys()) if (changes(name)) scope.variables.delete(name);
    const readInner = (inner: string, within: ShellState) => read(inner, within, depth + 1);
    visit({ script, where, budget, isSteady, readInner }, parsed, scope, {});
  }

  const { folder = "/", home: HOME, keelsonHome: KEELSON_HOME } = where;
  const variables = new Map(
    Object.entries({ HOME, KEELSON_HOME, TMPDIR: "/tmp", RANDOM: "*", $: "*" }),
  );
  try {
    if (line.length > MAX_LENGTH) throw new RangeError();
    const bash = where.dialect ? translatePowerShell(line, script.doubts) : line;
    read(bash, { folders: [folder], unsure: [], variables }, 0);
  } catch (error) {
    // A stack overflow is a RangeError too.
    if (!(error instanceof RangeError)) throw error;
    script.doubts.push("it is too long or too deeply nested to follow");
  }
  return script;
}

type Visitor<Node = SyntaxNode> = (
  reader: ScriptReader,
  node: Node,
  scope: ShellState,
  feed: PipedInput,
) => void;

const visit: Visitor = (reader, node, scope, feed) => {
  if (--reader.budget.steps < 0) throw new RangeError();
  const { script } = reader;
  const first = script.commands.length;
  ((FLOW[node.type] as Visitor | undefined) ?? visitInOrder)(reader, node, scope, feed);
  if (spawnsEndlessly(node)) script.endlessSpawner ??= script.commands[first];
};

const visitInOrder: Visitor = (reader, node, scope, feed) =>
  forEachChild(node, (child) => visit(reader, child, scope, feed));

const visitSubshell: Visitor = (reader, node, scope, feed) =>
  visitInOrder(reader, node, forkState(scope), feed);

const visitBranches: Visitor = (reader, node, scope, feed) =>
  forEachChild(node, (child) => {
    const inner = forkState(scope);
    visit(reader, child, inner, feed);
    scope.folders = mergeFolders(scope.folders, inner.folders);
    if (inner.pushedFrom !== scope.pushedFrom) scope.pushedFrom = undefined;
  });

const visitLoop: Visitor = (reader, node, scope, feed) =>
  visitLoopBody(scope, (inner) => visitInOrder(reader, node, inner, feed));

/** If a loop's body changes folder, later rounds start in an unknown one, so the body is read again from there. */
function visitLoopBody(scope: ShellState, body: (inner: ShellState) => void): void {
  const inner = forkState(scope);
  body(inner);
  if (inner.folders.every((folder) => scope.folders.includes(folder))) return;
  scope.folders = mergeFolders(scope.folders, [UNKNOWN]);
  body(forkState(scope));
}

/**
 * How each construct affects the folder, the variables and the input of its parts. Any other
 * construct runs its parts in order.
 */
const FLOW: {
  readonly [Type in SyntaxNode["type"]]?: Visitor<Extract<SyntaxNode, { type: Type }>>;
} = {
  If: visitBranches,
  Elif: visitBranches,
  Case: visitBranches,
  While: visitLoop,
  Select: visitLoop,
  ArithmeticFor: visitLoop,
  Subshell: visitSubshell,
  Coproc: visitSubshell,
  CommandExpansion: visitSubshell,
  ArithmeticCommandExpansion: visitSubshell,

  Script(reader, node, scope, feed) {
    for (const { message } of node.errors ?? [])
      reader.script.doubts.push(`it is not valid Bash (${message})`);
    visitInOrder(reader, node, scope, feed);
  },

  Statement(reader, node, scope, feed) {
    visitInOrder(reader, node, node.background ? forkState(scope) : scope, feed);
    endStatement(scope);
  },

  Command(reader, node, scope, feed) {
    // Substitutions run first, wherever in the command they stand.
    const start = reader.script.commands.length;
    visitInOrder(reader, node, scope, feed);
    readCommand(reader, node, scope, feed, reader.script.commands.slice(start));
  },

  AndOr(reader, { commands: [first, ...later], operators }, scope, feed) {
    if (first) visit(reader, first, scope, feed);
    let chain = forkState(scope);
    for (const [at, command] of later.entries()) {
      if (operators[at] === "||")
        chain = { ...forkState(scope), folders: mergeFolders(scope.folders, scope.unsure) };
      visit(reader, command, chain, feed);
      scope.unsure = mergeFolders(scope.unsure, chain.folders, chain.unsure);
      if (chain.pushedFrom && chain.pushedFrom !== scope.pushedFrom) scope.pushedFrom = undefined;
    }
  },

  Pipeline(reader, { commands }, scope, feed) {
    const start = reader.script.commands.length;
    for (const [at, command] of commands.entries()) {
      const upstream = [...(feed.upstream ?? []), ...reader.script.commands.slice(start)];
      const listed =
        at > 0 && at < 8
          ? predictListedFiles(expandEach(reader, commands.slice(0, at), scope))
          : undefined;
      visit(
        reader,
        command,
        commands.length > 1 ? forkState(scope) : scope,
        at === 0 ? feed : { isPiped: true, listed, upstream },
      );
    }
  },

  Redirected(reader, node, scope, feed) {
    addCommand(reader, { words: [], ...expandRedirects(reader, node.redirects, scope) }, scope, {});
    const isFed = node.redirects.some(({ operator }) => operator.startsWith("<"));
    visitInOrder(reader, node, scope, { isPiped: isFed || feed.isPiped });
  },

  ProcessSubstitution: (reader, node, scope, feed) =>
    visitSubshell(reader, node, scope, { isPiped: node.operator === ">" || feed.isPiped }),

  For(reader, { wordlist = [], name: { value: name }, body }, scope, feed) {
    for (const word of wordlist) visit(reader, word, scope, feed);
    const values = wordlist.flatMap((word) => expand(word, createExpansions(reader, scope)));
    for (const value of values.length > 0 ? values : [UNKNOWN]) {
      visitLoopBody(scope, (inner) => {
        inner.variables.set(name, reader.isSteady(name) ? value : UNKNOWN);
        visit(reader, body, inner, feed);
      });
    }
  },

  /** A function may be called later, from another folder and with anything piped to it. */
  Function(reader, node, scope) {
    const inner = forkState(scope);
    const { commands } = reader.script;
    const before = commands.length;
    visitInOrder(reader, node, inner, { isPiped: true });
    scope.hasWritingFunction ||= commands
      .slice(before)
      .some((command) => listWrittenPaths(command).length > 0);
    if (inner.folders.join() !== scope.folders.join()) scope.folders = [UNKNOWN];
  },
};
