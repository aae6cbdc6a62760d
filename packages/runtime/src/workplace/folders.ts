import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { readText } from "../config/read-text.js";

/** Lists a folder's real path, then each folder above it. The folder need not exist. */
export function listAncestry(folder: string): string[] {
  const path = resolve(folder);
  const above = dirname(path) === path ? [] : listAncestry(dirname(path));
  if (!existsSync(path)) return [join(above[0] ?? "", basename(path)), ...above];
  const real = realpathSync.native(path);
  return real === path ? [path, ...above] : listAncestry(real);
}

/** Follows the links in a path, which need not exist. */
export const resolveLinks = (path: string) => listAncestry(path)[0] ?? path;

export const isWithin = (path: string, folder: string) => (path + sep).startsWith(folder + sep);

/** Reads the lines that are neither blank nor comments. A missing file has none, and nor has a pipe. */
export function readLines(path: string): string[] {
  if (!existsSync(path) || statSync(path).isFIFO()) return [];
  const lines = readText(path).split(/\r\n?|\n/);
  return lines.map((line) => line.trim()).filter((line) => line !== "" && !line.startsWith("#"));
}
