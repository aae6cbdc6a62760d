import type { Rule } from "../policy/policy.js";
import { matchesAllowPattern } from "../shell/patterns.js";

/** Whether `loosen` lifts a preset's holds on a command. Its denials stand. */
export const isUnheld = ({ unheldCommands = [] }: Rule, words: readonly string[]) =>
  unheldCommands.some((pattern) => matchesAllowPattern(pattern, words));
