import type { Command } from "commander";

/** Controls, and the marks that reorder text, could let stored text redraw or disguise the screen. */
const UNPRINTABLE = /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

export const printable = (text: string) =>
  text.replaceAll("\r\n", "\n").replace(UNPRINTABLE, "\ufffd");

export function print(lines: readonly string[]): void {
  process.stdout.write(`${printable(lines.join("\n"))}\n`);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value)}\n`);
}

/** A command's result, as `--json` chooses. */
export function show(program: Command, value: unknown, lines: readonly string[]): void {
  if (program.opts().json) printJson(value);
  else print(lines);
}
