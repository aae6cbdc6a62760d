import { customAlphabet } from "nanoid";
import { z } from "zod";
import type { Clock } from "../input/time.js";
import { sha256 } from "./seal-content.js";

/** The id of any record. Ids go into the hash chain, which can never be erased, so they hold no free text. */
export const Id = z
  .string()
  .regex(/^[\w.:/-]{1,200}$/, "must be an id: up to 200 letters, digits and _ . : / -");

/** Makes a new id that starts with a prefix, such as `evt`. */
export type IdGenerator = (prefix: string) => string;

/** Returns a generator of random ids that sort roughly by time, which keeps index inserts local. */
export function createIds(now: Clock): IdGenerator {
  const random = customAlphabet("0123456789abcdefghijklmnopqrstuvwxyz", 15);
  return (prefix) => `${prefix}_${now().toString(36).padStart(9, "0")}${random()}`;
}

/**
 * Derives an id from `parts`, the same each time. Never pass a user's text, because the id outlives
 * erasure.
 */
export function deriveId(prefix: string, ...parts: string[]): string {
  return `${prefix}_${sha256(JSON.stringify(parts)).slice(0, 24)}`;
}
