import { existsSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { ProjectName, parse, type Workplace } from "@keelson/core-contracts";
import { readText } from "../config/read-text.js";

const PROJECT_FILE = ".keelson-project";

export interface Exclusion {
  readonly folder: string;
  /** When the exclusion was lifted, if it has been. */
  readonly until?: number;
}

/** Lists a folder's real path, then each folder above it. The folder need not exist. */
export function listAncestry(folder: string): string[] {
  const path = resolve(folder);
  const above = dirname(path) === path ? [] : listAncestry(dirname(path));
  if (!existsSync(path)) return [join(above[0] ?? "", basename(path)), ...above];
  const real = realpathSync.native(path);
  return real === path ? [path, ...above] : listAncestry(real);
}

/** Finds the top of the git repository that a folder is in, and the top of its main checkout. */
export function findRepository(folder: string): { top: string; main: string } | undefined {
  // A repository of dotfiles does not make everything in the home folder one project.
  const top = listAncestry(folder).find(
    (one) => one !== homedir() && existsSync(join(one, ".git")),
  );
  if (top === undefined) return undefined;
  const link = statSync(join(top, ".git")).isFile() ? readLines(join(top, ".git"))[0] : undefined;
  const gitFolder = resolve(top, link?.replace(/^gitdir: /, "") ?? ".git");
  const [common] = readLines(join(gitFolder, "commondir"));
  if (common === undefined) return { top, main: top };
  const shared = resolve(gitFolder, common);
  return { top, main: basename(shared).startsWith(".") ? dirname(shared) : shared };
}

/** Finds the project that work in a folder belongs to. A worktree counts as its main checkout. */
export function findWorkplace(folder: string, exclusions: readonly Exclusion[] = []): Workplace {
  const repository = findRepository(folder);
  const folders = listAncestry(folder);
  const inside = repository ? folders.slice(0, folders.indexOf(repository.top) + 1) : folders;
  const file = inside
    .map((one) => join(one, PROJECT_FILE))
    .find((one) => readLines(one).length > 0);
  const named = file && parse(ProjectName, readLines(file)[0], file);

  const reached = [...folders, ...(repository ? listAncestry(repository.main) : [])];
  const own = exclusions.filter((one) =>
    reached.includes(listAncestry(one.folder)[0] ?? one.folder),
  );
  return {
    project: named ?? ProjectName.safeParse(repository && basename(repository.main, ".git")).data,
    excluded: own.some(({ until }) => until === undefined),
    excludedUntil: own.length > 0 ? Math.max(...own.map(({ until = 0 }) => until)) : undefined,
  };
}

/** Reads the lines that are neither blank nor comments. A missing file has none. */
export function readLines(path: string): string[] {
  if (!existsSync(path)) return [];
  const lines = readText(path).split(/\r\n?|\n/);
  return lines.map((line) => line.trim()).filter((line) => line !== "" && !line.startsWith("#"));
}
