import { MAX_NESTING, nestsTooDeep, parseJsonObject } from "@keelson/core-contracts";
import { isInteger, isSafeNumber, parse, stringify } from "lossless-json";

/** A JSON object. */
export type Json = Record<string, unknown>;

const parseExactNumber = (digits: string) =>
  isInteger(digits) && !isSafeNumber(digits) ? BigInt(digits) : Number(digits);

/** Whether a value nests no deeper than `levels`, and has no number that may have been rounded. */
function isPlain(value: unknown, levels: number): boolean {
  if (typeof value === "number") return Math.abs(value) <= Number.MAX_SAFE_INTEGER;
  if (typeof value !== "object" || value === null) return true;
  if (levels === 0) return false;
  for (const item of Array.isArray(value) ? value : Object.values(value))
    if (!isPlain(item, levels - 1)) return false;
  return true;
}

/**
 * Parses a JSON object, with a bigint for each integer that a float would round, such as a long id.
 * Undefined if the text is not an object, or nests too deep to be written again.
 */
export function readJson(text: string): Json | undefined {
  const read = parseJsonObject(text);
  // Most of a request is inside its strings, so its value is far quicker to look through than its text.
  if (isPlain(read, MAX_NESTING)) return read;
  if (nestsTooDeep(text)) return undefined;
  if (!/[:,[]\s*-?\d{16}/.test(text)) return read;
  return parse(text.trim(), null, {
    parseNumber: parseExactNumber,
    onDuplicateKey: ({ newValue }) => newValue,
  }) as Json;
}

/** Serialises a value as JSON, including the bigints that `readJson` returns. */
export function writeJson(value: unknown): string {
  try {
    return JSON.stringify(value);
  } catch {
    return stringify(value) ?? "";
  }
}
