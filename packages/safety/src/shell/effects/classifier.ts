import type { Surroundings } from "../../situation.js";
import type { ShellCommand, ShellScript } from "../script.js";

export interface EffectContext {
  /** The whole command line that the command is part of. */
  readonly script: ShellScript;
  readonly where: Surroundings;
}

/**
 * Tells whether one command has an effect. If it has, the answer says how, as a clause in plain
 * words: "it discards uncommitted changes". A model may read it, so it quotes nothing but the call.
 */
export type Classifier = (command: ShellCommand, context: EffectContext) => string | undefined;
