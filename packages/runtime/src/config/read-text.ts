import { closeSync, openSync, readSync } from "node:fs";
import { coreFault, createTextDecoder, MAX_YAML_MIB, toFileFault } from "@keelson/core-contracts";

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

/** Reads up to a limit, since a pipe states no size and may have no end. */
function readStart(path: string, maxBytes: number): Buffer {
  const file = openSync(path, "r");
  try {
    const bytes = Buffer.allocUnsafe(maxBytes);
    let size = 0;
    while (size < maxBytes) {
      const read = readSync(file, bytes, size, maxBytes - size, null);
      if (read === 0) break;
      size += read;
    }
    return bytes.subarray(0, size);
  } finally {
    closeSync(file);
  }
}
