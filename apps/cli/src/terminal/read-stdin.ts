import { coreFault } from "@keelson/core-contracts";
import { readStdinUpTo } from "./read-stdin-up-to.js";

/** All of stdin. Throws if that is over the limit. */
export const readStdin = async (maxMib: number) =>
  requireWithinLimit(await readStdinUpTo(maxMib), maxMib);

export function requireWithinLimit(input: Buffer, maxMib: number): Buffer {
  if (input.length <= maxMib * 1024 * 1024) return input;
  throw coreFault("input_too_large", `The input on stdin may be at most ${maxMib} MiB.`);
}
