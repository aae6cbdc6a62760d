import { nestsTooDeep, parseJsonObject } from "@keelson/core-contracts";
import { isInteger, isSafeNumber, parse, stringify } from "lossless-json";

/** A JSON object. */
export type Json = Record<string, unknown>;

const parseExactNumber = (digits: string) =>
  isInteger(digits) && !isSafeNumber(digits) ? BigInt(digits) : Number(digits);

/**
 * Parses a JSON object, with a bigint for each integer that a float would round, such as a long id.
 * Undefined if the text is not an object, or nests too deep to be written again.
 */
export function readJson(text: string): Json | undefined {
  const read = nestsTooDeep(text) ? undefined : parseJsonObject(text);
  if (!read || !/[:,[]\s*-?\d{16}/.test(text)) return read;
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
