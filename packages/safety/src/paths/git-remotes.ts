import { join, resolve } from "node:path";
import type { Surroundings } from "../situation.js";

/** The URLs of the remotes of the git repository that a call is made in, in lower case. */
export function listRemoteUrls({ files, folder, root = folder }: Surroundings): string[] {
  if (!root || !files?.readText) return [];
  // In a worktree, `.git` is a file that names a folder inside the shared one.
  const [, shared = ".git"] =
    /^gitdir: (.*)\/worktrees\/[^/]+$/m.exec(files.readText(join(root, ".git")) ?? "") ?? [];
  const config = files.readText(resolve(root, shared, "config")) ?? "";
  return [...config.matchAll(/^[ \t]*url ?= ?(\S+)/gm)].map(([, url = ""]) => url.toLowerCase());
}
