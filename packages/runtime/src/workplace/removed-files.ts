import { existsSync } from "node:fs";
import { join } from "node:path";
import type { FileHistory, FileRemoval } from "@keelson/memory";
import type { Repository } from "./find-repository.js";
import { runGit } from "./run-git.js";

const MAX_COMMITS = 50;
const CHANGES = ["--find-renames", "--name-status", "--diff-filter=DR", "--no-ext-diff"];

/** Asks git what became of the files whose paths end with these names. It reads no commit from before `since`. */
export async function traceFiles(
  { top, git }: Repository,
  { names, since }: { names: readonly string[]; since: number },
  env: NodeJS.ProcessEnv,
): Promise<FileHistory> {
  if (!git) return { present: [], removals: [] };
  const settings = [`--work-tree=${top}`, "-c", "core.fsmonitor=", "-c", "core.quotePath=false"];
  const ask = async (...args: string[]) =>
    (await runGit(env, git.own, ...settings, ...args)).split("\n").filter(Boolean);
  const toPatterns = (some: readonly string[]) => some.map((name) => `:(top,glob)**/${name}`);

  const tracked = await ask("ls-files", "--full-name", "--", ...toPatterns(names));
  const present = tracked.filter((path) => existsSync(join(top, path)));
  const removals: FileRemoval[] = tracked
    .filter((path) => !present.includes(path))
    .map((path) => ({ path }));
  const untracked = names.filter(
    (name) => !tracked.some((path) => `/${path}`.endsWith(`/${name}`)),
  );
  if (untracked.length === 0) return { present, removals };

  const range = [`--max-age=${Math.floor(since / 1000)}`, `--max-count=${MAX_COMMITS}`];
  const log = ["log", "--no-show-signature", "--format=%ct", "--full-diff", ...range, ...CHANGES];
  const lines = await Promise.all([
    ask("diff-index", "--cached", ...CHANGES, "HEAD", "--"),
    ask(...log, "HEAD", "--", ...toPatterns(untracked)),
  ]);
  let time: number | undefined;
  for (const line of lines.flat()) {
    const [first, path, renamedTo] = line.split("\t");
    // A commit's time is in whole seconds.
    if (path === undefined) time = Number(first) * 1000 + 999;
    else removals.push({ path, renamedTo, time });
  }
  return { present, removals };
}
