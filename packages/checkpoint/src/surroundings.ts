import { lstatSync, readFileSync, readlinkSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, parse, resolve, sep } from "node:path";
import type { Surroundings } from "@keelson/safety";

/** As many symbolic links as Linux follows. */
const MAX_LINKS = 40;

const MAX_READ_BYTES = 1_000_000;

/** A pipe is never opened, since reading one may block. Some secret managers put one in the place of `.env`. */
function readSmallFile(path: string): string | undefined {
  const found = statSync(path, { throwIfNoEntry: false });
  return found?.isFile() && found.size <= MAX_READ_BYTES ? readFileSync(path, "utf8") : undefined;
}

/** Resolves links one segment at a time, since `fs.realpath` fails on a file that does not exist yet. */
function resolveRealPath(path: string, links = 0): string {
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
      return resolveRealPath(
        [isAbsolute(target) ? target : reached + sep + target, ...steps.slice(at + 1)].join(sep),
        links + 1,
      );
    reached = next;
  }
  return resolve(reached);
}

/** A path that cannot be inspected counts as neither a link nor a folder. */
function attempt<Result>(look: () => Result): Result | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

/** Describes this machine's disk for the policy's path rules. Relative paths start at `folder`. */
export function createSurroundings(folder: string, given: Surroundings = {}): Surroundings {
  return {
    folder: resolve(folder),
    home: homedir(),
    files: {
      realPath: (path) => resolveRealPath(path),
      isFolder: (path) => attempt(() => statSync(path).isDirectory()) ?? false,
      readText: (path) => attempt(() => readSmallFile(path)),
    },
    ...given,
    keelsonHome: given.keelsonHome ?? (process.env.KEELSON_HOME || "~/.keelson"),
  };
}
