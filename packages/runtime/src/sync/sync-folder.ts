import { randomUUID } from "node:crypto";
import { mkdir, readdir, rename, rm, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { getErrorCode, toBatches, toFileFault } from "@keelson/core-contracts";
import { writeNewFile } from "../store/dump.js";
import { readSyncFile, type SyncFile } from "./sync-file.js";

/*
 * Each laptop writes one file of its own, with all that it knows, so a program that copies the folder never
 * has two versions of a file to choose between.
 */

const SUBFOLDER = "keelson-sync";

export type FolderFile = SyncFile & {
  readonly path: string;
  /** It is still being written, or was when its sync was stopped. */
  readonly isTemporary: boolean;
};

const rethrow = (path: string) => (error: unknown) => Promise.reject(toFileFault(path, error));

/** Returns the folder of the laptops' files. It makes no folder above the given one, which may be a disk that is not plugged in. */
export async function openSyncFolder(given: string): Promise<string> {
  const folder = basename(given) === SUBFOLDER ? given : join(given, SUBFOLDER);
  await stat(dirname(given)).catch(rethrow(dirname(given)));
  await mkdir(folder, { recursive: true }).catch(rethrow(given));
  return folder;
}

export const getLaptopPath = (folder: string, laptop: string) => join(folder, `${laptop}.jsonl`);

/** Reads the laptops' files, and the copies that other programs have made of them under longer names. Links are not followed. */
export async function readSyncFolder(folder: string): Promise<FolderFile[]> {
  const found = await readdir(folder, { withFileTypes: true }).catch(rethrow(folder));
  const names = found
    .filter((one) => one.isFile() && !one.name.startsWith("._") && one.name.includes(".jsonl"))
    .map(({ name }) => name);
  const files: FolderFile[] = [];
  for (const name of names.sort()) {
    const path = join(folder, name);
    const file = await readSyncFile(path).catch((error) =>
      getErrorCode(error) === "ENOENT" ? undefined : rethrow(path)(error),
    );
    if (file) files.push({ ...file, path, isTemporary: name.endsWith(".tmp") });
  }
  return files;
}

/** Replaces a file whole, or leaves it as it was. */
export async function writeLaptopFile(path: string, lines: readonly string[]): Promise<void> {
  const temporary = `${path}.${randomUUID()}.tmp`;
  await writeNewFile(temporary, async (file) => {
    for await (const some of toBatches(lines, 500)) await file.appendFile(some.join(""));
    // Whoever may read the folder may read the file: the user has another id on another laptop. A FAT disk has no modes.
    await file.chmod((await stat(dirname(path))).mode & 0o644).catch(() => {});
  });
  await rename(temporary, path).catch(rethrow(path));
}

export const removeFile = (path: string) => rm(path, { force: true }).catch(rethrow(path));
