import { isOnOnePath, mayReach, resolvePath } from "../../paths/paths.js";
import type { Surroundings } from "../../situation.js";
import { isKnown, type ShellCommand } from "../script.js";

/** Resolves a path from each folder that a command could run in. What is unknown is left to the `writes` rule. */
export const listPlaces = (path: string, { folders }: ShellCommand, where: Surroundings) =>
  (/^[/~]/.test(path) ? ["/"] : folders)
    .filter((folder) => isKnown(folder) && isKnown(path))
    .flatMap((folder) => resolvePath(path, { ...where, folder }));

export const findProject = (where: Surroundings) =>
  resolvePath(where.root ?? where.folder ?? "/", where)[0] ?? "/";

/** Whether a place, which may be a glob, is `folder`, all that is in it, or a folder above it. */
export function coversFolder(place: string, folder: string): boolean {
  const whole = place.replace(/(?:\/(?:\*{1,2}|\*\.\*|\?\*)){1,4}$/, "") || "/";
  return isOnOnePath(whole, folder) && !isBelow(whole, folder);
}

const countSteps = (path: string) => path.split("/").filter(Boolean).length;
const isBelow = (place: string, folder: string) => countSteps(place) > countSteps(folder);

/** Whether a place is inside a temporary folder, and is neither in the project nor above it. */
export const isScratch = (place: string, where: Surroundings) =>
  /^(?:\/private)?\/(?:tmp|var\/tmp|var\/folders)\/[^*]/.test(place) &&
  !isOnOnePath(place, findProject(where)) &&
  !(where.home && mayReach(place, where.home));
