import { createInterface } from "node:readline/promises";
import { isatty } from "node:tty";
import { coreFault, pause } from "@keelson/core-contracts";
import { flattenLines, type Lines } from "./layout.js";
import { toPrintable } from "./print.js";

/** Not by `process.stdin.isTTY`, which would set up a stream that most commands never read. */
export const hasTerminal = () => isatty(0) && isatty(2);

/** One typed line, or undefined once the input has ended or `signal` has aborted. */
export async function ask(question: string, signal?: AbortSignal): Promise<string | undefined> {
  // Input typed before the question appears is discarded, so that it cannot answer the question.
  process.stdin.resume();
  await pause(50, signal);
  process.stderr.write(`${toPrintable(question)} `);
  process.stdin.pause();
  if (process.stdin.readableEnded || signal?.aborted) return void process.stderr.write("\n");

  // Without line editing, the terminal itself turns Ctrl-C into the signal that stops the command.
  const terminal = createInterface({ input: process.stdin, terminal: false });
  const close = () => terminal.close();
  signal?.addEventListener("abort", close);
  try {
    for await (const answer of terminal) return answer.trim();
    return void process.stderr.write("\n");
  } finally {
    signal?.removeEventListener("abort", close);
    close();
  }
}

/** Anything but a typed yes is a no. */
export async function confirm(question: string, signal?: AbortSignal): Promise<boolean> {
  return /^y(es)?$/i.test((await ask(`${question} [y/N]`, signal)) ?? "");
}

/**
 * Throws unless the user confirms. With no terminal nothing is asked, since the command then runs
 * with a person's key.
 */
export async function requireConfirmation(
  shown: Lines,
  question: string,
  signal: AbortSignal,
): Promise<void> {
  if (hasTerminal() && !(await confirm(flattenLines([shown, question]).join("\n"), signal)))
    throw coreFault("invalid_input", "Nothing was changed.");
}
