import { nestsTooDeep, parseJsonExactly } from "@keelson/core-contracts";

/** What later steps can read of a call's result or a model's reply. */
export interface ParsedOutput {
  readonly text: string;
  /** The parsed text, or null if it is not JSON. A number too long for a float is kept as a string. */
  readonly json: unknown;
  /** A person said that the call took effect, so what it answered is not known. */
  readonly settled?: true;
}

/** Parses a result or a reply. `json` comes from the first of `parts` that is valid JSON. */
export function parseOutput(text: string, parts: readonly string[] = [text]): ParsedOutput {
  for (const part of parts.filter((one) => !nestsTooDeep(one))) {
    try {
      return { text, json: parseJsonExactly(part) };
    } catch {}
  }
  return { text, json: null };
}
