import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { isWithin, listAncestry, readLines, resolveLinks } from "./folders.js";

export interface Repository {
  /** The top of the working tree. */
  readonly top: string;
  /** The top of the main checkout, of which this may be a worktree. */
  readonly main: string;
  /**
   * Git's folder for this working tree, and the one that all its worktrees share. It is left out if
   * `.git` points to a repository that does not point back, as one in an archive could.
   */
  readonly git?: { readonly own: string; readonly common: string };
  /** Set for a submodule. */
  readonly superproject?: Repository;
}

/** Finds the git repository that a folder is in, without running git. */
export function findRepository(folder: string): Repository | undefined {
  // A repository of dotfiles does not make everything in the home folder one project.
  const top = listAncestry(folder).find(
    (one) => one !== homedir() && existsSync(join(one, ".git")),
  );
  if (top === undefined) return undefined;
  const link = statSync(join(top, ".git")).isFile() ? readLines(join(top, ".git"))[0] : undefined;
  const own = resolveLinks(resolve(top, link?.replace(/^gitdir: /, "") ?? ".git"));

  const [shared] = readLines(join(own, "commondir"));
  if (shared !== undefined) {
    const common = resolveLinks(resolve(own, shared));
    if (!isWorktree(top, own, common)) return { top, main: top };
    const main = basename(common).startsWith(".") ? dirname(common) : common;
    return { top, main, git: { own, common } };
  }
  const above = dirname(top) === top ? undefined : findRepository(dirname(top));
  const superproject = above && isSubmodule(top, own, above) ? above : undefined;
  const git = superproject || isWithin(own, top) ? { own, common: own } : undefined;
  return { top, main: top, git, superproject };
}

/** A worktree that was moved by hand still counts, though git has its old place. */
function isWorktree(top: string, own: string, common: string): boolean {
  if (dirname(own) !== join(common, "worktrees")) return false;
  const [back = top] = readLines(join(own, "gitdir")).map((link) => dirname(resolve(own, link)));
  return resolveLinks(back) === top || !existsSync(back);
}

function isSubmodule(top: string, own: string, above: Repository): boolean {
  if (!isWithin(own, top))
    return Object.values(above.git ?? {}).some((git) => isWithin(own, join(git, "modules")));
  // One that was added from an existing clone keeps its own git folder.
  const path = relative(above.top, top).replaceAll(sep, "/");
  return readLines(join(above.top, ".gitmodules")).some(
    (line) => /^path\s*=\s*"?(.*?)"?$/.exec(line)?.[1] === path,
  );
}
