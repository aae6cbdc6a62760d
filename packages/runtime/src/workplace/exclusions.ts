import { existsSync } from "node:fs";
import { join, sep } from "node:path";
import { coreFault, toIso } from "@keelson/core-contracts";
import { expandHome } from "../config/home.js";
import { readText } from "../config/read-text.js";
import { replaceFile } from "../config/replace-file.js";
import { type Exclusion, findRepository, listAncestry, readLines } from "./find-workplace.js";

/* Exclusions are kept out of `config.yaml`, so that a mistake there cannot switch one off. */

const resolveExclusionsFile = (home: string) => join(home, "excluded.txt");
const HEADING = "# Nothing is stored from these folders, or any below them.\n";

function parseExclusion(line: string): Exclusion {
  const [, path = line, until] = /^(.*) until (\d{4}-\d\d-\d\dT[\d:.]+Z)$/s.exec(line) ?? [];
  return { folder: expandHome(path), until: (until && Date.parse(until)) || undefined };
}

/** Reads the excluded folders. Call it at each use, so that a running server sees a change at once. */
export const readExclusions = (home: string) =>
  readLines(resolveExclusionsFile(home)).map(parseExclusion);

/** Excludes a folder, by default the current repository, or lifts its exclusion from now on. */
export async function setExcluded(
  home: string,
  folder: string | undefined,
  excluded: boolean,
): Promise<void> {
  const real = (path: string) => listAncestry(path)[0] ?? path;
  const target = real(folder ?? findRepository(".")?.main ?? ".");
  if (/[\r\n]/.test(target))
    throw coreFault(
      "invalid_input",
      `${target} has a line break in its name. Name a folder above it.`,
    );
  const file = resolveExclusionsFile(home);
  const text = existsSync(file) ? readText(file) : HEADING;
  const lines = text.trimEnd().split(/\r?\n/);
  const isOwn = (line: string) =>
    line.trim() !== "" && real(parseExclusion(line.trim()).folder) === target;
  if (!excluded && !lines.some((line) => isOwn(line) && !parseExclusion(line.trim()).until)) return;

  // A line is trimmed when read, and may end in a time. A separator protects a name that ends so.
  const path = parseExclusion(target.trim()).folder === target ? target : target + sep;
  const own = excluded ? path : `${path} until ${toIso(Date.now())}`;
  await replaceFile(file, [...lines.filter((line) => !isOwn(line)), own, ""].join("\n"));
}
