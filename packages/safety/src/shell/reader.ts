import type { Surroundings } from "../situation.js";
import type { ShellCommand, ShellScript } from "./script.js";
import type { ShellState } from "./shell-state.js";

/** The state for analysing one command line, or a script inside one. */
export interface ScriptReader {
  readonly script: ShellScript;
  readonly where: Surroundings;
  /** Loops inside loops could otherwise take for ever to follow. */
  readonly budget: { steps: number };
  readonly isSteady: (name: string) => boolean;
  /** Reads what a command hands to another shell. */
  readonly readInner: (text: string, scope: ShellState) => void;
}

/** The input that a command gets from a pipe or an enclosing redirection. */
export interface PipedInput {
  /** False if the input is a file or a here-document, and left out if nothing gives it any. */
  readonly isPiped?: boolean;
  readonly upstream?: readonly ShellCommand[];
  /** Globs for the input, if it is known to be a list of files. */
  readonly listed?: string[];
}
