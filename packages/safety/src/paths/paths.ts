import { dirname, isAbsolute, resolve, sep } from "node:path";
import { unescape as percentDecoded } from "node:querystring";
import picomatch from "picomatch";
import type { PathRule } from "../policy/definition.js";
import type { Surroundings } from "../situation.js";

const MAX_PATH = 4096;

/**
 * Resolves a path to every location that it could mean. The system follows a symbolic link before
 * it applies `..`, and many tools do the reverse.
 */
export function resolvePath(given: string, where: Surroundings): string[] {
  const { folder = sep, home, files } = where;
  const path = given
    .replace(/^file:\/\/(localhost)?(.*)/is, (_, __, rest) => percentDecoded(rest))
    .replace(/^~(?=$|[/\\])/, () => home ?? "/~")
    .replace(/^~/, "/~");
  const whole = isAbsolute(path) ? path : folder + sep + path;
  const written = resolve(whole);
  // No system opens a longer path, though a tool may normalise it first.
  if (!files || written.length > MAX_PATH) return [written];
  return [
    ...new Set(
      (whole.includes("..") && whole.length <= MAX_PATH ? [whole, written] : [written]).map((one) =>
        files.realPath(one),
      ),
    ),
  ];
}

const isUnder = (folder: string, place: string) =>
  place === folder || place.startsWith(folder.endsWith(sep) ? folder : folder + sep);

/** Builds a function that resolves a path from a folder, and returns the location if the rule forbids it. */
export function createForbiddenPathFinder({ under, except = [] }: PathRule, where: Surroundings) {
  const fromRoot = { ...where, folder: where.root ?? where.folder };
  let bounds: { roots?: string[]; bars: PathMatcher[] } | undefined;

  /** Whether a folder outside the project contains a forbidden location. */
  const holdsBarred = (place: string) =>
    !resolvePath(".", fromRoot).some((root) => isUnder(root, place)) &&
    except.some(
      (glob) =>
        !/[*?{]/.test(glob) && resolvePath(glob, fromRoot).some((barred) => isUnder(place, barred)),
    );

  return (path: string, folder = where.folder, asTree = false) => {
    bounds ??= {
      roots: under?.flatMap((root) => resolvePath(root, fromRoot)),
      bars: except.flatMap((glob) =>
        (glob.startsWith("**") ? [glob] : resolvePath(glob, fromRoot)).map((one) =>
          /[*?{]/.test(glob) ? compileGlob(one, except) : (place: string) => mayReach(place, one),
        ),
      ),
    };
    const { roots, bars } = bounds;
    return resolvePath(path, { ...where, folder }).find(
      (place) =>
        (roots && !roots.some((root) => isUnder(root, place))) ||
        bars.some((isBarred) => isBarred(place)) ||
        (asTree && holdsBarred(place)),
    );
  };
}

type PathMatcher = (place: string) => boolean;

/** Compiled globs, cached for as long as the list that they are in lives. */
const compiled = new WeakMap<object, Map<string, PathMatcher>>();

function compileGlob(glob: string, list: object): PathMatcher {
  const matchers = compiled.get(list) ?? new Map<string, PathMatcher>();
  const matcher = matchers.get(glob) ?? createGlobMatcher(glob);
  compiled.set(list, matchers.set(glob, matcher));
  return matcher;
}

function createGlobMatcher(target: string): PathMatcher {
  const matches = picomatch(target.replaceAll(sep, "/"), {
    dot: true,
    nocase: true,
    nonegate: true,
  });
  // A shell's glob may stand for anything in its folder.
  return (place) =>
    [place, ...(/[*?[][^/]*$/.test(place) ? [dirname(place)] : [])].some((one) =>
      matches(one.replaceAll(sep, "/")),
    );
}

/** Whether a place, which a shell may yet expand as a glob, is `target` or inside it. Some disks ignore case. */
export const mayReach = (place: string, target: string) =>
  splitPath(place).length >= splitPath(target).length && isOnOnePath(place, target);

/** Whether `place` is `target`, is inside it, or is a folder that contains it. */
export function isOnOnePath(place: string, target: string): boolean {
  const steps = splitPath(place);
  return splitPath(target).every((name, at) => {
    const step = steps[at];
    if (step === undefined || step === name) return true;
    return (
      /[*?[]/.test(step) &&
      step.length <= 100 &&
      picomatch(step.replace(/\*+/g, "*"), { nonegate: true })(name)
    );
  });
}

const splitPath = (path: string) => path.toLowerCase().split(sep).filter(Boolean);

/** The files that a value names: itself, or those in a patch of the kind that Codex writes. */
export function extractPaths(value: string): string[] {
  if (!value.includes("*** Begin Patch")) return [value];
  const lines = value.split("\n").map((line) => line.trim());
  const named = lines.flatMap(
    (line) => /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.*)/s.exec(line)?.[1]?.trim() ?? [],
  );
  // A value that does not end like a patch could be a path in disguise, so it is checked too.
  return named.length > 0 &&
    /^(\*\*\* End Patch|EOF)$/.test(lines.findLast(Boolean) ?? "") &&
    !/^[/~.]/.test(value)
    ? named
    : [value, ...named];
}
