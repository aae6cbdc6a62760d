import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import { toFileFault } from "@keelson/core-contracts";
import writeFileAtomic from "write-file-atomic";

/**
 * Replaces a file atomically, even if the disk fills meanwhile. An existing file keeps its mode and
 * any link to it. A new file is private to the user.
 */
export async function replaceFile(path: string, content: string | Buffer): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await writeFileAtomic(path, content, existsSync(path) ? {} : { mode: 0o600 });
  } catch (error) {
    throw toFileFault(path, error);
  }
}
