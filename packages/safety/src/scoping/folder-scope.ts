import { dirname, isAbsolute, sep } from "node:path";
import type { CallSubject } from "../judging/examination.js";
import { CREDENTIAL_STORES } from "../paths/guarded-places.js";
import { createForbiddenPathFinder, isOnOnePath, resolvePath } from "../paths/paths.js";

/** Where the system keeps what it runs, and where a home folder does. */
const SYSTEM_FOLDER =
  /^(?:etc|usr|s?bin|lib\w*|boot|dev|proc|sys|var|run|root|private|Library|System|Applications|AppData|Windows|Program.*)$/i;

const splitPath = (path: string) => path.split(sep).filter((name) => !/^(?:\w:)?$/.test(name));

/** Whether a rule names this path as one to keep out of, as it does a credential file or a hook. */
export function isBarredPath({ rules, situation }: CallSubject, path: string): boolean {
  const except = rules
    .flatMap((rule) => rule.arguments)
    .flatMap(([, rule]) => [rule, rule.shell?.reads, rule.shell?.writes])
    .flatMap((rule) => rule?.except ?? []);
  return createForbiddenPathFinder({ except }, situation)(path, undefined, true) !== undefined;
}

/**
 * The folder that a yes to this path may cover. That is never a home folder, the root or one of the system's, and
 * never has a hidden name in it, since those hold settings and what runs unasked.
 */
export function findCoverableFolder({ situation }: CallSubject, path: string): string | undefined {
  if (!isAbsolute(path) || /[*?[]/.test(path)) return undefined;
  const folder = situation.files?.isFolder(path) ? path : dirname(path);
  const [home] = situation.home ? resolvePath("~", situation) : [];
  const isByHome = home !== undefined && isOnOnePath(folder, home);
  const isByHomes = /^(?:home|Users)$/i.test(splitPath(folder)[0] ?? "");
  const start = isByHome ? splitPath(home).length : isByHomes ? 2 : 0;
  const names = splitPath(folder).slice(start);
  const isCoverable =
    names.length >= (start > 0 ? 1 : 2) &&
    !SYSTEM_FOLDER.test(names[0] ?? "") &&
    !splitPath(path)
      .slice(start)
      .some((name) => name.startsWith("."));
  return isCoverable ? folder : undefined;
}

/** Whether a yes to this path may cover it again. It must be one file, and not where credentials are kept. */
export const isCoverableFile = ({ situation }: CallSubject, path: string) =>
  !/[*?[]/.test(path) &&
  !situation.files?.isFolder(path) &&
  createForbiddenPathFinder({ except: CREDENTIAL_STORES }, situation)(path) === undefined;
