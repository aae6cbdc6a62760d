import { resolve } from "node:path";
import type { Surroundings } from "../situation.js";
import { parseGitCall } from "./effects/git-call.js";
import { listWrittenPaths } from "./file-use.js";
import { readScript } from "./read-script.js";
import {
  getProgram,
  isKnown,
  listOperands,
  listOptionValues,
  type ShellCommand,
  showUnknowns,
} from "./script.js";

/** One program of a command line, as far as a record of work needs it. */
export interface CommandOutline {
  readonly program: string;
  readonly words: readonly string[];
  /** The words that are no options. For git, those after its subcommand. */
  readonly operands: readonly string[];
  readonly gitSubcommand?: string;
  /** It is undefined if it is only known when the command runs. */
  readonly folder?: string;
  /** It reads another program's output, so the pipeline's exit status is not that program's. */
  readonly isFilter: boolean;
  /** The files that it writes to by name, as the command spells them. */
  readonly written: readonly string[];
  /** Its here-document, or the message that it gives git. */
  readonly text?: string;
}

/** Lists the programs that a command line starts, in order, without running anything. */
export function outlineCommandLine(line: string, where: Surroundings): CommandOutline[] {
  const { commands } = readScript(line, where);
  const substituted = new Set(commands.flatMap((command) => command.substituted ?? []));
  return commands.filter((command) => !substituted.has(command)).map(outlineCommand);
}

function outlineCommand(command: ShellCommand): CommandOutline {
  const { words, folders, upstream = [], input } = command;
  const git = parseGitCall(command);
  const folder = folders.at(-1);
  const [message] = git ? listOptionValues(git.words, "-m", "--message") : [];
  return {
    program: getProgram(words),
    words: words.map(showUnknowns),
    operands: (git?.operands ?? listOperands(words)).map(showUnknowns),
    gitSubcommand: git?.subcommand,
    folder: folder && isKnown(folder) ? resolve(folder, git?.folder ?? ".") : undefined,
    isFilter: upstream.length > 0,
    written: listWrittenPaths(command).filter(isKnown),
    text: message && isKnown(message) ? message : (input ?? command.substituted?.[0]?.input),
  };
}
