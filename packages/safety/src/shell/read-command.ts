import { resolve } from "node:path";
import type { Command as Parsed } from "unbash";
import {
  createExpansions,
  expandCommand,
  expandRedirects,
  listTypedWords,
} from "./command-words.js";
import { expandWhole } from "./expand.js";
import { waitsForCommands } from "./interactive.js";
import type { PipedInput, ScriptReader } from "./reader.js";
import { getProgram, type ShellCommand, UNKNOWN } from "./script.js";
import { changeFolder, forkState, type ShellState } from "./shell-state.js";
import { onlySetsUpToolchains } from "./toolchain-setup.js";
import { unwrapCommand } from "./wrappers.js";

const MAX_COMMANDS = 2000;
/** Variables that are built from one another can grow tenfold at each step. */
const MAX_VALUE_LENGTH = 4096;

const mayChangeVariables = ({ words: [name, file = ""] }: ShellCommand) =>
  (name === "source" || name === ".") && !file.endsWith("/activate");

export function readCommand(
  reader: ScriptReader,
  node: Parsed,
  scope: ShellState,
  feed: PipedInput,
  substituted: readonly ShellCommand[],
): void {
  const words = expandCommand(reader, node, scope);
  const own = expandRedirects(reader, node.redirects, scope);
  if (
    /^"?\$\{?\w+\}?"?$/.test(node.name?.text ?? "") &&
    reader.script.commands.some(mayChangeVariables)
  )
    reader.script.doubts.push("a file that it has sourced may change which program it starts");

  for (const one of [...node.prefix, ...node.args]) {
    if (one.type !== "Assignment") continue;
    // After `declare` or `export`, braces make several assignments of one.
    const isPlain = node.prefix.includes(one) || !/\{[^{}]*(?:,|\.\.)/.test(one.text);
    const value =
      one.value.type === "Word" && isPlain
        ? expandWhole(one.value, createExpansions(reader, scope))
        : UNKNOWN;
    const isForOneCommand = node.name !== undefined && node.prefix.includes(one);
    // A name in capitals may be exported already.
    if (node.name || !/[a-z]/.test(one.name)) reader.script.settings.push(`${one.name}=${value}`);
    if (!isForOneCommand && reader.isSteady(one.name))
      scope.variables.set(one.name, value.length > MAX_VALUE_LENGTH ? UNKNOWN : value);
  }
  const isFed = own.redirects.some(({ path, writes }) => !writes && path.startsWith("/dev/"));
  addCommand(
    reader,
    { words, ...own, substituted, typed: listTypedWords(node) },
    scope,
    own.redirects.some(({ writes }) => !writes) || own.input !== undefined
      ? { isPiped: isFed }
      : feed,
  );
}

/** Adds a command to the script, along with any command that it starts. */
export function addCommand(
  reader: ScriptReader,
  given: Omit<ShellCommand, "folders">,
  scope: ShellState,
  feed: PipedInput,
): void {
  const { script, where } = reader;
  const command = { ...given, folders: scope.folders, upstream: feed.upstream };
  const [name = ""] = command.words;
  if (script.commands.push(command) > MAX_COMMANDS) throw new RangeError();
  if (
    /[\0*?]|\[./.test(name.slice(name.lastIndexOf("/") + 1)) ||
    (name.startsWith(UNKNOWN) && !name.includes("/"))
  ) {
    script.doubts.push("which program it starts is only known when it runs");
  }
  if (feed.isPiped === undefined && waitsForCommands(command.words))
    script.doubts.push(`${name} would wait for commands, and what is typed into it is not seen`);
  if (/^(cd|pushd|popd)$/.test(name)) {
    if (scope.hasWritingFunction)
      script.doubts.push("it changes folder after defining a function that changes files");
    changeFolder(scope, command.words, where);
  }
  if (name === "eval" && onlySetsUpToolchains(script)) return;

  const isXargs = getProgram(given.words) === "xargs";
  for (const inner of unwrapCommand(command, feed.isPiped ?? false, feed.listed)) {
    if (inner.kind === "doubt") script.doubts.push(inner.doubt);
    // Only eval shares its folder and its variables with the shell around it.
    else if (inner.kind === "script")
      reader.readInner(
        inner.text,
        name === "eval"
          ? scope
          : {
              ...forkState(scope),
              variables: new Map([...scope.variables].filter(([one]) => /HOME$/.test(one))),
            },
      );
    else {
      script.settings.push(...(inner.settings ?? []));
      const { folder } = inner;
      const within = folder
        ? { ...forkState(scope), folders: scope.folders.map((one) => resolve(one, folder)) }
        : scope;
      // What xargs puts inside a word gets there as a substitution's output would.
      const isFilledIn = isXargs && inner.words.some((word) => word.indexOf(UNKNOWN) > 0);
      if (inner.words.length > 0)
        addCommand(
          reader,
          {
            ...given,
            words: inner.words,
            substituted: isFilledIn
              ? [...(given.substituted ?? []), ...(feed.upstream ?? [])]
              : given.substituted,
            redirects: given.redirects.filter(({ writes }) => !writes),
          },
          within,
          isXargs ? {} : feed,
        );
    }
  }
}
