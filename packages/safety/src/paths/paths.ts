import { isAbsolute, resolve, sep } from "node:path";
import picomatch from "picomatch";
import type { PathRule } from "../policy/definition.js";
import type { Surroundings } from "../situation.js";

/** Every place that a path could mean. The system follows a link before `..`, and many tools after. */
export function placesOf(given: string, where: Surroundings): string[] {
  const { folder = sep, home, files } = where;
  const path = given
    .replace(/^file:\/\/(localhost)?(.*)/is, (_, __, rest) =>
      rest.replace(/%([\da-f]{2})/gi, unescaped),
    )
    .replace(/^~(?=$|[/\\])/, () => home ?? "/~")
    .replace(/^~/, "/~");
  const whole = isAbsolute(path) ? path : folder + sep + path;
  const written = resolve(whole);
  return files ? [...new Set([files.realPath(whole), files.realPath(written)])] : [written];
}

const unescaped = (_: string, code: string) => String.fromCharCode(Number.parseInt(code, 16));

export const isUnder = (folder: string, place: string) =>
  place === folder || place.startsWith(folder.endsWith(sep) ? folder : folder + sep);

/** Where a path leads, if the rule keeps it from there. */
export function strayPlace({ under, except = [] }: PathRule, path: string, where: Surroundings) {
  const fromRoot = { ...where, folder: where.root ?? where.folder };
  const roots = under?.flatMap((root) => placesOf(root, fromRoot));
  const globs = except.flatMap((glob) =>
    glob.startsWith("**") ? [glob] : placesOf(glob, fromRoot),
  );
  return placesOf(path, where).find(
    (place) =>
      (roots && !roots.some((root) => isUnder(root, place))) ||
      globs.some((glob) => (/[*?{]/.test(glob) ? matchesGlob(glob, place) : mayReach(place, glob))),
  );
}

const matchesGlob = (glob: string, place: string) =>
  picomatch(glob.replaceAll(sep, "/"), { dot: true, nocase: true, nonegate: true })(
    place.replaceAll(sep, "/"),
  );

/** Whether a place, which a shell may yet expand as a glob, is `target` or inside it. Some disks ignore case. */
export const mayReach = (place: string, target: string) =>
  stepsOf(place).length >= stepsOf(target).length && isOnOnePath(place, target);

/** Whether it is that, or a folder that holds it. */
export function isOnOnePath(place: string, target: string): boolean {
  const steps = stepsOf(place);
  return stepsOf(target).every((name, at) => {
    const step = steps[at];
    if (step === undefined || step === name) return true;
    return (
      /[*?[]/.test(step) &&
      step.length <= 100 &&
      picomatch(step.replace(/\*+/g, "*"), { nonegate: true })(name)
    );
  });
}

const stepsOf = (path: string) => path.toLowerCase().split(sep).filter(Boolean);

/** The files that a value names: itself, or those in a patch of the kind that Codex writes. */
export function pathsIn(value: string): string[] {
  if (!/^\s*\*\*\* Begin Patch/m.test(value)) return [value];
  const headers = value.matchAll(/^\s*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.*)$/gm);
  return [...headers].map(([, path = ""]) => path.trim());
}
