import { coreFault, Fault, type FaultKind, getErrorMessage } from "@keelson/core-contracts";
import { CommanderError } from "commander";
import { toPrintable } from "./print.js";

/** From sysexits.h. */
const EXIT_CODES: Readonly<Record<FaultKind, number>> = {
  invalid: 64,
  too_large: 65,
  conflict: 65,
  not_found: 66,
  unavailable: 69,
  internal: 70,
  exhausted: 75,
  unauthenticated: 77,
  forbidden: 77,
  misconfigured: 78,
};

const USAGE_ADVICE: Readonly<Record<string, string>> = {
  "commander.excessArguments": "Put quotes around text that has spaces.",
  "commander.unknownOption": "See --help, or put -- before text that starts with a dash.",
};

/** Commands that people know from other tools. A suggestion by spelling would name the wrong command. */
const SYNONYMS = new Map([
  ["add", "remember"],
  ["search", "recall"],
  ["delete", "forget, or redact"],
]);

/** Prints an error as one line on stderr, never with a stack trace. */
export function warn(error: unknown): void {
  process.stderr.write(`keelson: ${toPrintable(toFault(error).message)}\n`);
}

/** Reports what ended a command, and returns the exit code. */
export function reportFailure(error: unknown): number {
  if (error instanceof CommanderError) {
    // Help and the version have been printed already.
    if (error.exitCode === 0) return 0;
    if (error.code === "commander.help") return EXIT_CODES.invalid;
  }
  warn(error);
  return EXIT_CODES[toFault(error).kind];
}

function toFault(error: unknown): Fault {
  if (error instanceof Fault) return error;
  if (!(error instanceof CommanderError))
    return coreFault("internal_error", getErrorMessage(error));
  const [, typed = ""] = /unknown command '(\w+)'/.exec(error.message) ?? [];
  const meant = SYNONYMS.get(typed);
  if (meant)
    return coreFault("invalid_input", `There is no command ${typed}. Try: keelson ${meant}`);
  const mistake = error.message.replace(/^error: /, "").replace(/(?<![.)])$/, ".");
  return coreFault("invalid_input", `${mistake} ${USAGE_ADVICE[error.code] ?? "See --help."}`);
}
