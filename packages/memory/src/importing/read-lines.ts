import { createReadStream } from "node:fs";
import { coreFault, createTextDecoder, fileFault, parseJsonObject } from "@keelson/core-contracts";
import type { JsonLine } from "./format.js";

/** Room for the largest record, escaped once more by an export. */
const MAX_LINE_LENGTH = 40_000_000;

/** A file's lines that are not blank, read as a stream. */
export async function* readLines(path: string): AsyncGenerator<{ place: string; text: string }> {
  let number = 0;
  let rest = "";
  for await (const chunk of readText(path)) {
    const lines = chunk.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    for (const text of lines) {
      number += 1;
      if (text.trim() !== "") yield { place: `${path}:${number}`, text };
    }
    if (rest.length > MAX_LINE_LENGTH) {
      const message = `${path}:${number + 1}: the line is over 40 million characters. Split it up.`;
      throw coreFault("input_too_large", message);
    }
  }
  if (rest.trim() !== "") yield { place: `${path}:${number + 1}`, text: rest };
}

async function* readText(path: string): AsyncGenerator<string> {
  const decoder = createTextDecoder();
  try {
    for await (const bytes of createReadStream(path)) yield decoder.decode(bytes, { stream: true });
    yield decoder.decode();
  } catch (error) {
    throw fileFault(path, error);
  }
}

export async function* readJsonLines(path: string, signal?: AbortSignal): AsyncGenerator<JsonLine> {
  for await (const { place, text } of readLines(path)) {
    signal?.throwIfAborted();
    const value = parseJsonObject(text);
    if (value === undefined) throw notAnObject(place);
    yield { place, value };
  }
}

export function notAnObject(place: string) {
  const advice = "Put one whole object on each line, with no list around them.";
  return coreFault("invalid_input", `${place}: the line is not a JSON object. ${advice}`);
}
