import { createInterface } from "node:readline/promises";
import { printable } from "./print.js";

export const hasTerminal = () => Boolean(process.stdin.isTTY && process.stderr.isTTY);

/** Anything but a typed yes is a no. */
export async function confirm(question: string, signal?: AbortSignal): Promise<boolean> {
  // Without line editing, the terminal itself turns Ctrl-C into the signal that stops the command.
  const terminal = createInterface({ input: process.stdin, terminal: false });
  process.stderr.write(`${printable(question)} [y/N] `);
  const close = () => terminal.close();
  signal?.addEventListener("abort", close);
  try {
    for await (const answer of terminal) return /^y(es)?$/i.test(answer.trim());
    return false;
  } finally {
    signal?.removeEventListener("abort", close);
    close();
  }
}
