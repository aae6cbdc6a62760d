import { join } from "node:path";
import { fileFault, toIso } from "@keelson/core-contracts";
import { expandHome } from "../config/home.js";
import { type Exclusion, foldersUpFrom, readLines, repositoryOf } from "./find-workplace.js";

/* Kept apart from `config.yaml`, so that a mistake there cannot switch an exclusion off. */

const fileIn = (home: string) => join(home, "excluded.txt");
const HEADING = "# Nothing is stored from these folders, or any below them.\n";

function exclusionIn(line: string): Exclusion {
  const [, path = line, until] = /^(.*) until (\d{4}-\d\d-\d\dT[\d:.]+Z)$/.exec(line) ?? [];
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
  // Each hook reads the exclusions, and should not wait for this to load.
  const { readFile, writeFile } = await import("node:fs/promises");
  const file = fileIn(home);
  const lines = (await readFile(file, "utf8").catch(() => HEADING)).trimEnd().split(/\r?\n/);
  const isOwn = (line: string) =>
    line.trim() !== "" && real(exclusionIn(line.trim()).folder) === target;
  if (!excluded && !lines.some((line) => isOwn(line) && !exclusionIn(line.trim()).until)) return;

  const own = excluded ? target : `${target} until ${toIso(Date.now())}`;
  await writeFile(file, [...lines.filter((line) => !isOwn(line)), own, ""].join("\n"), {
    mode: 0o600,
  }).catch((error) => Promise.reject(fileFault(file, error)));
}
