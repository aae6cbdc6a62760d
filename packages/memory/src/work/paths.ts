import { posix } from "node:path";

/** Stands for the repository's top in a recording that does not name it. */
export const UNKNOWN_ROOT = "/unknown root";

const TEMPORARY = /^(?:\/private)?\/(?:tmp|var\/(?:tmp|folders)|dev)(?:\/|$)/;
const CLIENT_NOTES = /\/\.(?:claude\/(?:plans|projects)|gemini\/tmp|cursor\/plans|cache)\//;

/** Writes a path of any system with `/`, since a recording may come from another machine. */
export const toPosixPath = (path: string) =>
  path.replaceAll("\\", "/").replace(/^\/?([a-z]):/i, (_, drive) => `/${drive.toLowerCase()}:`);

const isInside = (path: string, root: string) => `${path}/`.startsWith(`${root}/`);

/** Whether a file or a folder is one for trying things out, apart from the repository. */
export const isScratch = (path: string, root: string) =>
  !isInside(path, root) && (TEMPORARY.test(path) || CLIENT_NOTES.test(path));

/** Names a file as a record does: from the repository's top, or in full if it is elsewhere. Scratch files get no name. */
export function nameFile(given: string, folder: string, root: string): string | undefined {
  const path = posix.resolve(folder, toPosixPath(given));
  if (isInside(path, root)) return path.slice(root.length + 1) || undefined;
  // A repository that is not known may itself be in a temporary folder.
  const isLeftOut = root === UNKNOWN_ROOT ? CLIENT_NOTES.test(path) : isScratch(path, root);
  return isLeftOut ? undefined : path;
}

export const isTemporary = (path: string) => TEMPORARY.test(path);

/** Whether two names may be of one file, as `src/a.ts` and `/home/kit/shop/src/a.ts` may. */
export const isSameFile = (a: string, b: string) =>
  a === b ||
  (a.startsWith("/") && a.endsWith(`/${b}`)) ||
  (b.startsWith("/") && b.endsWith(`/${a}`));
