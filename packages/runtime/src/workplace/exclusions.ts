import { existsSync } from "node:fs";
import { join, sep } from "node:path";
import { coreFault, toIso } from "@keelson/core-contracts";
import { expandHome } from "../config/home.js";
import { readText } from "../config/read-text.js";
import { replaceFile } from "../config/replace-file.js";
import { type Exclusion, foldersUpFrom, readLines, repositoryOf } from "./find-workplace.js";

/* Kept apart from `config.yaml`, so that a mistake there cannot switch an exclusion off. */

const fileIn = (home: string) => join(home, "excluded.txt");
const HEADING = "# Nothing is stored from these folders, or any below them.\n";

function exclusionIn(line: string): Exclusion {
  const [, path = line, until] = /^(.*) until (\d{4}-\d\d-\d\dT[\d:.]+Z)$/s.exec(line) ?? [];
  return { folder: expandHome(path), until: (until && Date.parse(until)) || undefined };
}

/** Read at each use, so that a running server obeys at once. */
export const readExclusions = (home: string) => readLines(fileIn(home)).map(exclusionIn);

/** Excludes a folder, or with none given the repository worked in, or lets it back in from now on. */
export async function setExcluded(
  home: string,
  folder: string | undefined,
  excluded: boolean,
): Promise<void> {
  const real = (path: string) => foldersUpFrom(path)[0] ?? path;
  const target = real(folder ?? repositoryOf(".")?.main ?? ".");
  if (/[\r\n]/.test(target))
    throw coreFault(
      "invalid_input",
      `${target} has a line break in its name. Name a folder above it.`,
    );
  const file = fileIn(home);
  const text = existsSync(file) ? readText(file) : HEADING;
  const lines = text.trimEnd().split(/\r?\n/);
  const isOwn = (line: string) =>
    line.trim() !== "" && real(exclusionIn(line.trim()).folder) === target;
  if (!excluded && !lines.some((line) => isOwn(line) && !exclusionIn(line.trim()).until)) return;

  // A line is trimmed when it is read, and may end in a time.
  const path = exclusionIn(target.trim()).folder === target ? target : target + sep;
  const own = excluded ? path : `${path} until ${toIso(Date.now())}`;
  await replaceFile(file, [...lines.filter((line) => !isOwn(line)), own, ""].join("\n"));
}
