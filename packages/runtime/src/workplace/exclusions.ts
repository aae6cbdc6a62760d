import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileFault } from "@keelson/core-contracts";
import { expandHome } from "../config/home.js";
import { foldersUpFrom, readLines, repositoryOf } from "./find-workplace.js";

/* Kept apart from `config.yaml`, so that a mistake there cannot switch an exclusion off. */

const fileIn = (home: string) => join(home, "excluded.txt");

/** The folders from which nothing is stored. Read at each use, so that a running server obeys at once. */
export const readExclusions = (home: string) => readLines(fileIn(home)).map(expandHome);

/** Excludes a folder, or with none given the repository worked in, or lets it back in. Returns its path. */
export async function setExcluded(
  home: string,
  folder: string | undefined,
  excluded: boolean,
): Promise<string> {
  const real = (path: string) => foldersUpFrom(expandHome(path))[0] ?? path;
  const target = real(folder ?? repositoryOf(".")?.main ?? ".");
  const file = fileIn(home);
  const text = await readFile(file, "utf8").catch(
    () => "# Nothing is stored from these folders, or any below them.\n",
  );
  const others = text
    .trimEnd()
    .split(/\r?\n/)
    .filter((line) => line.trim() === "" || real(line.trim()) !== target);
  await writeFile(file, [...others, ...(excluded ? [target] : []), ""].join("\n"), {
    mode: 0o600,
  }).catch((error) => Promise.reject(fileFault(file, error)));
  return target;
}
