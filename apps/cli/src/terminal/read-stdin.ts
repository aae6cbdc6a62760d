import { coreFault } from "@keelson/core-contracts";
import { collectStdin } from "./collect-stdin.js";

/** All of stdin. Throws if that is over the limit. */
export const readStdin = async (maxMib: number) =>
  requireWithinLimit(await collectStdin(maxMib), maxMib);

export function requireWithinLimit(input: Buffer, maxMib: number): Buffer {
  if (input.length <= maxMib * 1024 * 1024) return input;
  throw coreFault("input_too_large", `The input on stdin may be at most ${maxMib} MiB.`);
}
