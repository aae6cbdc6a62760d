import { existsSync } from "node:fs";
import { isAbsolute, join, relative } from "node:path";
import type { ReadContext } from "../deps.js";

const MAX_NAMES = 10;
const SEPARATORS = /[\s`"'“”‘’()[\]{}<>,;!?]+/;
const PATH = /^[\p{L}\p{N}_./@+-]{2,200}$/u;
const FILE = /[^/]\/|(?:^|[^./]{2})\.[a-z][a-z\d]{0,9}$|^[A-Z][a-z]+file$/;
/** Node.js and example.com have a file's shape. */
const LOOKALIKE =
  /^[A-Z][a-z]+\.js$|^[^/]+\.(?:com|org|net|io|dev|ai)(?:\/|$)|(?:^|\/)\.\.(?:\/|$)/;

/** Lists the words of a text that could be a file's or a folder's path, from `top` where they are inside it. */
export function listPathWords(text: string, top = "/"): string[] {
  const paths = text
    .slice(0, 4000)
    .split(SEPARATORS)
    .filter((word) => word.length <= 200)
    .map((word) => word.replace(/(?::\d+)*[.:]*$/, "").replace(/^\.\//, ""))
    .filter((word) => PATH.test(word) && FILE.test(word))
    .map((word) =>
      isAbsolute(word) ? relative(top, word).replaceAll("\\", "/") : word.replace(/\/$/, ""),
    );
  return [...new Set(paths)].filter((path) => path && !LOOKALIKE.test(path)).slice(0, MAX_NAMES);
}

/** The top of the checkout that the caller works in, if that is this project's. */
export function findProjectTop({ caller: { workplace }, projects }: ReadContext, project: string) {
  if (!workplace?.folder || workplace.project !== project) return undefined;
  return projects?.findCheckout(workplace.folder)?.top;
}

/** Lists the files that a text names and that exist now, so that a later read can tell that one has gone. */
export function listExistingFiles(from: ReadContext, project: string, text: string): string[] {
  const top = listPathWords(text).length > 0 && findProjectTop(from, project);
  return top ? listPathWords(text, top).filter((path) => existsSync(join(top, path))) : [];
}
