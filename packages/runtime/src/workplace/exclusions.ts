import { existsSync } from "node:fs";
import { join, sep } from "node:path";
import { coreFault, toIso, type Workplace } from "@keelson/core-contracts";
import { expandHome } from "../config/home.js";
import { readText } from "../config/read-text.js";
import { replaceFile } from "../config/replace-file.js";
import { findRepository } from "./find-repository.js";
import { listAncestry, readLines, resolveLinks } from "./folders.js";

/* Exclusions are kept out of `config.yaml`, so that a mistake there cannot switch one off. */

interface Exclusion {
  readonly folder: string;
  /** When the exclusion was lifted, if it has been. */
  readonly until?: number;
}

const resolveExclusionsFile = (home: string) => join(home, "excluded.txt");
const HEADING = "# Nothing is stored from these folders, or any below them.\n";

function parseExclusion(line: string): Exclusion {
  const [, path = line, until] = /^(.*) until (\d{4}-\d\d-\d\dT[\d:.]+Z)$/s.exec(line) ?? [];
  return { folder: expandHome(path), until: (until && Date.parse(until)) || undefined };
}

/** Reads the excluded folders. Call it at each use, so that a running server sees a change at once. */
export const readExclusions = (home: string) =>
  readLines(resolveExclusionsFile(home)).map(parseExclusion);

/** Finds whether a folder is excluded, or has been. A worktree counts as its main checkout. */
export function checkExclusions(folder: string, exclusions: readonly Exclusion[]): Workplace {
  if (exclusions.length === 0) return { excluded: false };
  const reached = listAncestry(folder);
  for (let one = findRepository(folder); one; one = one.superproject)
    reached.push(...listAncestry(one.main));
  const own = exclusions.filter((one) => reached.includes(resolveLinks(one.folder)));
  return {
    excluded: own.some(({ until }) => until === undefined),
    excludedUntil: own.length > 0 ? Math.max(...own.map(({ until = 0 }) => until)) : undefined,
  };
}

/** Excludes a folder, by default the current repository, or lifts its exclusion from now on. */
export async function setExcluded(
  home: string,
  folder: string | undefined,
  excluded: boolean,
): Promise<void> {
  const target = resolveLinks(folder ?? findRepository(".")?.main ?? ".");
  if (/[\r\n]/.test(target))
    throw coreFault(
      "invalid_input",
      `${target} has a line break in its name. Name a folder above it.`,
    );
  const file = resolveExclusionsFile(home);
  const text = existsSync(file) ? readText(file) : HEADING;
  const lines = text.trimEnd().split(/\r?\n/);
  const isOwn = (line: string) =>
    line.trim() !== "" && resolveLinks(parseExclusion(line.trim()).folder) === target;
  if (!excluded && !lines.some((line) => isOwn(line) && !parseExclusion(line.trim()).until)) return;

  // A line is trimmed when read, and may end in a time. A separator protects a name that ends so.
  const path = parseExclusion(target.trim()).folder === target ? target : target + sep;
  const own = excluded ? path : `${path} until ${toIso(Date.now())}`;
  await replaceFile(file, [...lines.filter((line) => !isOwn(line)), own, ""].join("\n"));
}
