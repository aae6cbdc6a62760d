import {
  getProgram,
  hasWord,
  isKnown,
  listOperands,
  listOptionValues,
  type ShellCommand,
} from "./script.js";
import { INTERPRETERS, SHELLS, skipOptions } from "./wrappers.js";

/* Finds the program that a command gives to a shell or an interpreter: in its words, in its input, or in a file. */

const SCRIPT_NAME = /\.(?:(?:ba|z)?sh|py|[cm]?[jt]s|rb|pl|php|lua|ps1)$/;
/** Other programs that run the file or the input that they are given. */
const RUNTIMES =
  /^(?:pypy[\d.]*|ipython\d?|rscript|r|tclsh|wish|expect|irb|julia|groovy|java|jshell|luajit|ts-node|elixir|cmd|nu|xonsh|elvish)$/;
const SYSTEM_FOLDER = /^\/(?:usr|s?bin|nix|opt\/homebrew)\//;

/** The option that comes before a one-line program. */
function getCodeOption(program: string): RegExp {
  if (program.startsWith("python")) return /^-[a-zA-Z]{0,4}c$/;
  if (/^p(?:wsh|owershell)$/.test(program)) return /^-c(?:ommand)?$/i;
  if (program === "php") return /^-r$/;
  return /^(?:-[a-zA-Z\d]{0,5}[eE]|--eval|--print|eval)$/;
}

/** The code that an interpreter is given in its own words, or in a here-document. */
export function findInlineCode({ words, input }: ShellCommand): string | undefined {
  const program = getProgram(words);
  if (!INTERPRETERS.test(program) || program === "sqlite3") return undefined;
  if (program.endsWith("awk")) return listOperands(words, ["-F", "-v", "-f"])[0];
  const option = getCodeOption(program);
  const prints = (word: string) => word === "-p" && /^(?:node|bun|tsx)/.test(program);
  const lines = words.flatMap((word, at) => {
    const before = words[at - 1] ?? "";
    if (option.test(before) || prints(before)) return word;
    return /^(?:-[ce](?=.*[\s(])|--eval=|--print=)(.*)/s.exec(word)?.slice(1) ?? [];
  });
  return lines.length > 0 ? lines.join("\n") : input;
}

/** A file that a command runs. `isShell` is left out where only the file's first line can tell. */
export interface RunFile {
  readonly path: string;
  readonly isShell?: boolean;
}

/** Lists the files that a command runs: its own program, if that is given by a path, and the script that it is given. */
export function listRunFiles(command: ShellCommand): RunFile[] {
  const [name = ""] = command.words;
  const isOwn = (name.includes("/") && !SYSTEM_FOLDER.test(name)) || SCRIPT_NAME.test(name);
  return [...(isOwn ? [{ path: name }] : []), ...listGivenScripts(command)].filter(({ path }) =>
    isKnown(path.slice(path.lastIndexOf("/") + 1)),
  );
}

const isShell = ({ words }: ShellCommand) =>
  SHELLS.test(getProgram(words)) || /^(?:source|\.)$/.test(words[0] ?? "");

/** Whether a command's job is to run the code that it is given. */
export const isRunner = (command: ShellCommand) =>
  isShell(command) || [INTERPRETERS, RUNTIMES].some((kind) => kind.test(getProgram(command.words)));

/** Whether a command takes code from its input. */
export function runsInput(command: ShellCommand): boolean {
  const { words } = command;
  if (/^(?:g?make|[gm]?awk|sed)$/.test(getProgram(words)))
    return listOptionValues(words, "-f", "--file").some((path) =>
      /^(?:-|\/dev\/stdin)$/.test(path),
    );
  if (!isRunner(command) || findInlineCode(command) !== undefined || command.input !== undefined)
    return false;
  if (hasWord(words, isShell(command) ? /^-[a-z]*s$/ : /^-i$/)) return true;
  return (
    !hasWord(words, /^(?:-[a-z]*[cmn]|--version|--check)$/) &&
    listGivenScripts(command).length === 0
  );
}

function listGivenScripts(command: ShellCommand): RunFile[] {
  const { words, redirects } = command;
  const program = getProgram(words);
  const runsShell = isShell(command);
  if (program === "go" && words[1] === "run")
    return words.filter((word) => word.endsWith(".go")).map((path) => ({ path, isShell: false }));
  if (!isRunner(command)) return [];

  const own = /^(?:deno|bun)$/.test(program) && words[1] === "run" ? words.slice(1) : words;
  const rest = skipOptions(own, runsShell ? "-o +o -O" : "-W -X -r --require --import --loader");
  const options = own.slice(1, own.length - rest.length);
  // These give the program in another way, or only check its syntax.
  const runsNoFile = runsShell
    ? hasWord(options, /^-[a-z]*[cn]/)
    : hasWord(options, /^(?:-m|-c|--check)$/) ||
      findInlineCode({
        ...command,
        words: [program, ...options, ...rest.slice(0, 1)],
        input: undefined,
      }) !== undefined;
  const preloaded = runsShell ? [] : listOptionValues(options, "-r", "--require", "--import");
  const libraries = preloaded
    .filter((path) => path.includes("."))
    .map((path) => ({ path, isShell: false }));
  if (runsNoFile) return libraries;
  const [first = "-"] = rest;
  const paths =
    first === "-" ? redirects.filter(({ writes }) => !writes).map(({ path }) => path) : [first];
  return [...libraries, ...paths.map((path) => ({ path, isShell: runsShell }))];
}

/** Whether a file that is run by its own name is a shell script. With no `#!` line, a shell reads it. */
export const isShellScript = (path: string, text: string) =>
  text.startsWith("#!")
    ? /^#![^\n]{0,80}\b(?:ba|da|z|k)?sh\b/.test(text)
    : path.endsWith("sh") || !SCRIPT_NAME.test(path);
