import type { Surroundings } from "../situation.js";
import type { Scope } from "./scope.js";
import type { Script } from "./script.js";

/** The state for analysing one command line, or a script inside one. */
export interface Reader {
  readonly script: Script;
  readonly where: Surroundings;
  /** Loops inside loops could otherwise take for ever to follow. */
  readonly budget: { steps: number };
  readonly isSteady: (name: string) => boolean;
  /** Reads what a command hands to another shell. */
  readonly readInner: (text: string, scope: Scope) => void;
}

/** The input that a command gets from a pipe or an enclosing redirection. */
export interface Feed {
  readonly isPiped?: boolean;
  /** Globs for the input, if it is known to be a list of files. */
  readonly listed?: string[];
}
