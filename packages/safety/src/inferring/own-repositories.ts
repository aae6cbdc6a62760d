import { dirname, join, resolve } from "node:path";
import type { Surroundings } from "../situation.js";

/** The remotes of the git repository that a call is made in, each as `host/owner/name` in lower case. */
export function listOwnRepositories({ root, folder, files }: Surroundings): string[] {
  const top = root ?? folder;
  if (!top || !files?.readText) return [];
  // In a worktree, `.git` is a file that names a folder two levels below the shared settings.
  const [, linked] = /^gitdir: (.+)/.exec(files.readText(join(top, ".git")) ?? "") ?? [];
  const git = linked ? dirname(dirname(resolve(top, linked))) : join(top, ".git");
  const remotes = (files.readText(join(git, "config")) ?? "").matchAll(
    /^[ \t]*url ?= ?(?:\w+:\/\/)?(?:[^@/\s]+@)?([^/:\s]+)(?::\d+)?[/:](\S+\/\S+)/gm,
  );
  return [...remotes].map(([, host, path]) =>
    `${host}/${path}`.replace(/\.git$/, "").toLowerCase(),
  );
}
