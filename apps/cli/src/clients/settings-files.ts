import { existsSync } from "node:fs";
import { readdir, readFile, realpath, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { codeOf, createTextDecoder, fileFault } from "@keelson/core-contracts";
import { replaceFile } from "@keelson/runtime/internal";
import { createTwoFilesPatch } from "diff";
import type { Edit } from "./edits.js";

export type Direction = "install" | "uninstall";

export interface Change {
  readonly file: string;
  readonly before: string;
  readonly after: string;
}

const BOM = "\ufeff";

/** A missing file is an empty one. */
export async function readSettings(file: string): Promise<string> {
  try {
    return createTextDecoder().decode(await readFile(file));
  } catch (error) {
    if (codeOf(error) === "ENOENT") return "";
    throw fileFault(file, error);
  }
}

/** What would change. It fails, with nothing written, if any of the files cannot be understood. */
export async function changesFor(
  edits: readonly Edit[],
  direction: Direction,
  backups: string,
): Promise<Change[]> {
  const changes: Change[] = [];
  for (const edit of edits) {
    const before = await readSettings(edit.file);
    const from = direction === "install" ? before : await beforeInstalling(edit, before, backups);
    changes.push({ file: edit.file, before, after: edit[direction](from) });
  }
  return changes.filter(({ before, after }) => before !== after);
}

/** If nothing else has changed since, uninstalling gives back the very same text. */
async function beforeInstalling(edit: Edit, current: string, backups: string): Promise<string> {
  const names = existsSync(backups) ? await readdir(backups) : [];
  const last = names
    .filter((name) => name.endsWith(`-install-${basename(edit.file)}`))
    .sort()
    .at(-1);
  const earlier = last === undefined ? "" : await readSettings(join(backups, last));
  return edit.install(earlier) === current ? earlier : current;
}

export const diffOf = ({ file, before, after }: Change) =>
  createTwoFilesPatch(file, file, before, after, undefined, undefined, { context: 2 })
    .replace(/^Index: .*\n|^=+\n/gm, "")
    .trimEnd();

/** Backs the file up and replaces it in one step, keeping its mode and any link to it. Returns the backup. */
export async function apply({ file, after }: Change, direction: Direction, backups: string) {
  try {
    const old = existsSync(file) ? await readFile(file) : undefined;
    const target = old ? await realpath(file) : file;
    const backup =
      old &&
      join(
        backups,
        `${new Date().toISOString().replaceAll(":", "")}-${direction}-${basename(file)}`,
      );
    if (old && backup) await replaceFile(backup, old);

    if (after === "" && target === file) await rm(file);
    else await replaceFile(file, (old?.toString().startsWith(BOM) ? BOM : "") + after);
    return backup;
  } catch (error) {
    throw fileFault(file, error);
  }
}
