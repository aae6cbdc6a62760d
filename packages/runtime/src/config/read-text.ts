import { closeSync, openSync, readSync } from "node:fs";
import { coreFault, createTextDecoder, MAX_YAML_MIB, toFileFault } from "@keelson/core-contracts";

/** Room for the whole limit at each read would keep a server's garbage collector busy. */
const CHUNK_BYTES = 16 * 1024;

export function readText(path: string, maxMib = MAX_YAML_MIB): string {
  const maxBytes = maxMib * 1024 * 1024;
  try {
    const bytes = readStart(path, maxBytes + 1);
    if (bytes.length <= maxBytes) return createTextDecoder().decode(bytes);
  } catch (error) {
    throw toFileFault(path, error);
  }
  throw coreFault("input_too_large", `${path} may be at most ${maxMib} MiB. Make it smaller.`);
}

/** Reads as many whole lines as fit in a limit. */
export function readWholeLines(path: string, maxBytes: number) {
  const bytes = readStart(path, maxBytes + 1);
  const isCut = bytes.length > maxBytes;
  const end = isCut ? bytes.lastIndexOf("\n", maxBytes - 1) + 1 : bytes.length;
  return { text: createTextDecoder().decode(bytes.subarray(0, end)), isCut };
}

/** Reads up to a limit, since a pipe states no size and may have no end. */
function readStart(path: string, maxBytes: number): Buffer {
  const file = openSync(path, "r");
  try {
    const chunks: Buffer[] = [];
    for (let size = 0; size < maxBytes; ) {
      const chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, maxBytes - size));
      const read = readSync(file, chunk);
      if (read === 0) break;
      chunks.push(chunk.subarray(0, read));
      size += read;
    }
    return Buffer.concat(chunks);
  } finally {
    closeSync(file);
  }
}
