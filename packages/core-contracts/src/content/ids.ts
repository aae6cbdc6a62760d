import { customAlphabet } from "nanoid";
import { z } from "zod";
import type { Clock } from "../input/time.js";
import { sha256 } from "./seal.js";

/** Ids go into the hash chain, which can never be erased, so they hold no free text. */
export const Id = z
  .string()
  .regex(/^[\w.:/-]{1,200}$/, "must be an id: up to 200 letters, digits and _ . : / -");

export type Ids = (prefix: string) => string;

/** Random ids that sort roughly by time, which keeps index inserts local. */
export function createIds(now: Clock): Ids {
  const random = customAlphabet("0123456789abcdefghijklmnopqrstuvwxyz", 15);
  return (prefix) => `${prefix}_${now().toString(36).padStart(9, "0")}${random()}`;
}

/** The same parts always give the same id. Never pass content: the id outlives erasure. */
export function stableId(prefix: string, ...parts: string[]): string {
  return `${prefix}_${sha256(JSON.stringify(parts)).slice(0, 24)}`;
}
