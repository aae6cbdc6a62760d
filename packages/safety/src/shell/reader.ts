import type { Surroundings } from "../situation.js";
import type { Scope } from "./scope.js";
import type { Script } from "./script.js";

/** One reading of a command line, or of a script inside one. */
export interface Reader {
  readonly script: Script;
  readonly where: Surroundings;
  /** Loops inside loops could otherwise take for ever to follow. */
  readonly budget: { steps: number };
  readonly isSteady: (name: string) => boolean;
  /** Reads what a command hands to another shell. */
  readonly readInner: (text: string, scope: Scope) => void;
}

/** What a pipe or a redirection around a command gives it. */
export interface Feed {
  readonly isPiped?: boolean;
  readonly listed?: string[];
}
