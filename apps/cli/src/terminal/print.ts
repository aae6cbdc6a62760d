import type { Command } from "commander";
import { flattenLines, type Lines } from "./layout.js";

/** Control characters and bidirectional marks, with which stored text could redraw or disguise the screen. */
const UNPRINTABLE = /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

export const toPrintable = (text: string) =>
  text.replaceAll("\r\n", "\n").replace(UNPRINTABLE, "\ufffd");

export function print(lines: Lines): void {
  process.stdout.write(`${toPrintable(flattenLines(lines).join("\n"))}\n`);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value)}\n`);
}

/** Prints `value` as JSON with `--json`, and `lines` otherwise. */
export function printResult(program: Command, value: unknown, lines: Lines): void {
  if (program.opts().json) printJson(value);
  else print(lines);
}
