import { nestsTooDeep, parseJsonObject } from "@keelson/core-contracts";
import { isInteger, isSafeNumber, parse, stringify } from "lossless-json";

export type Json = Record<string, unknown>;

const exactly = (digits: string) =>
  isInteger(digits) && !isSafeNumber(digits) ? BigInt(digits) : Number(digits);

/**
 * An object whose whole numbers keep every digit, since ids in a tool's arguments can be longer than a float.
 * Undefined for anything else, and for what nests too deep to be written again.
 */
export function readJson(text: string): Json | undefined {
  const read = nestsTooDeep(text) ? undefined : parseJsonObject(text);
  if (!read || !/[:,[]\s*-?\d{16}/.test(text)) return read;
  return parse(text.trim(), null, {
    parseNumber: exactly,
    onDuplicateKey: ({ newValue }) => newValue,
  }) as Json;
}

export function writeJson(value: unknown): string {
  try {
    return JSON.stringify(value);
  } catch {
    return stringify(value) ?? "";
  }
}
