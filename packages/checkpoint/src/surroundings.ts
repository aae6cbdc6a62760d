import { lstatSync, readlinkSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, parse, resolve, sep } from "node:path";
import type { Surroundings } from "@keelson/safety";

/** As many as Linux follows. */
const MAX_LINKS = 40;

/** Step by step, since `fs.realpath` fails at a file that is yet to be written, also behind a link. */
function realPath(path: string, links = 0): string {
  const { root } = parse(path);
  const steps = path.slice(root.length).split(sep === "/" ? "/" : /[\\/]/);
  let reached = root;
  for (const [at, step] of steps.entries()) {
    const next = step === ".." ? dirname(reached) : join(reached, step);
    const found = attempt(() => lstatSync(next, { throwIfNoEntry: false }));
    if (!found && !steps.includes("..", at))
      return resolve(
        next,
        steps
          .slice(at + 1)
          .filter(Boolean)
          .join(sep),
      );
    const target =
      links < MAX_LINKS && found?.isSymbolicLink() && attempt(() => readlinkSync(next));
    if (target)
      return realPath(
        [isAbsolute(target) ? target : reached + sep + target, ...steps.slice(at + 1)].join(sep),
        links + 1,
      );
    reached = next;
  }
  return resolve(reached);
}

/** What cannot be looked at is no link and no folder. */
function attempt<Result>(look: () => Result): Result | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

/** This machine's disk, seen from a folder. */
export function surroundingsAt(folder: string, given: Surroundings = {}): Surroundings {
  return {
    folder: resolve(folder),
    home: homedir(),
    files: {
      realPath: (path) => realPath(path),
      isFolder: (path) => attempt(() => statSync(path).isDirectory()) ?? false,
    },
    ...given,
    keelsonHome: given.keelsonHome ?? (process.env.KEELSON_HOME || "~/.keelson"),
  };
}
