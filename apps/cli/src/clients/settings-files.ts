import { existsSync } from "node:fs";
import { readdir, readFile, realpath, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { createTextDecoder, getErrorCode, toFileFault } from "@keelson/core-contracts";
import { replaceFile } from "@keelson/runtime";
import { createTwoFilesPatch } from "diff";

export type InstallDirection = "install" | "uninstall";

/** How installing and uninstalling change one file's text. Both are idempotent. */
export interface SettingsEdit {
  readonly file: string;
  install(text: string): string;
  uninstall(text: string): string;
}

export interface FileChange {
  readonly file: string;
  readonly before: string;
  readonly after: string;
}

const BOM = "\ufeff";

/** Reads a settings file. A missing file reads as empty. */
export async function readSettings(file: string): Promise<string> {
  try {
    return createTextDecoder().decode(await readFile(file));
  } catch (error) {
    if (getErrorCode(error) === "ENOENT") return "";
    throw toFileFault(file, error);
  }
}

/** Works out how each file would change, and writes nothing. Throws if any file cannot be parsed. */
export async function planChanges(
  edits: readonly SettingsEdit[],
  direction: InstallDirection,
  backups: string,
): Promise<FileChange[]> {
  const changes: FileChange[] = [];
  for (const edit of edits) {
    const before = await readSettings(edit.file);
    const from = direction === "install" ? before : await findPreInstallText(edit, before, backups);
    changes.push({ file: edit.file, before, after: edit[direction](from) });
  }
  return changes.filter(({ before, after }) => before !== after);
}

/**
 * Returns the text from before the last install if nothing else has changed since, so that
 * uninstalling restores the file exactly. Otherwise returns `current`.
 */
async function findPreInstallText(
  edit: SettingsEdit,
  current: string,
  backups: string,
): Promise<string> {
  const names = existsSync(backups) ? await readdir(backups) : [];
  const last = names
    .filter((name) => name.endsWith(`-install-${basename(edit.file)}`))
    .sort()
    .at(-1);
  const earlier = last === undefined ? "" : await readSettings(join(backups, last));
  return edit.install(earlier) === current ? earlier : current;
}

export const toBackupPath = (backups: string, name: string) =>
  join(backups, `${new Date().toISOString().replaceAll(":", "")}-${name}`);

export const formatDiff = ({ file, before, after }: FileChange) =>
  createTwoFilesPatch(file, file, before, after, undefined, undefined, { context: 2 })
    .replace(/^Index: .*\n|^=+\n/gm, "")
    .trimEnd();

/** Backs the file up and replaces it atomically, keeping its mode and any link to it. Returns the backup's path. */
export async function applyChange(
  { file, after }: FileChange,
  direction: InstallDirection,
  backups: string,
) {
  try {
    const old = existsSync(file) ? await readFile(file) : undefined;
    const target = old ? await realpath(file) : file;
    const backup = old && toBackupPath(backups, `${direction}-${basename(file)}`);
    if (old && backup) await replaceFile(backup, old);

    if (after === "" && target === file) await rm(file);
    else await replaceFile(file, (old?.toString().startsWith(BOM) ? BOM : "") + after);
    return backup;
  } catch (error) {
    throw toFileFault(file, error);
  }
}
