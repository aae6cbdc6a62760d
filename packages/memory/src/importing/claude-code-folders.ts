import { readdir } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, dirname, join, parse } from "node:path";
import type { FileTree } from "./file-tree.js";

/*
 * Claude Code keeps a folder in `projects` for each folder that it was started in. Its name is that
 * folder's path, with a dash for all but letters and digits, so several paths can share one.
 */

export const SESSION_NAME = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}(\.jsonl)?$/;
const ENCODED_PATH = /^(-|[A-Za-z]--)[A-Za-z\d-]*$/;
/** A longer name is cut here, and given a hash. */
const MAX_ENCODED = 200;

const encodePath = (path: string) => path.replace(/[^A-Za-z\d]/g, "-").slice(0, MAX_ENCODED);

/** Whether this is one of those folders, even in a copy under another name. `next` is a name in it. */
export async function isProjectFolder(tree: FileTree, folder: string, next: string) {
  if (/[/\\]\.claude[/\\]projects$/.test(dirname(folder))) return true;
  if (ENCODED_PATH.test(basename(folder)) && (next === "memory" || next.endsWith(".jsonl")))
    return true;
  if (next !== "memory" && !SESSION_NAME.test(next)) return false;
  if (ENCODED_PATH.test(basename(folder))) return true;
  if (next.endsWith(".jsonl")) return false;
  return (await listStartFolders(tree, folder, SESSION_NAME)).length > 0;
}

/** Whether this is Claude Code's own folder, which holds `projects`, or a copy of it. */
export async function isConfigFolder(tree: FileTree, folder: string) {
  if (folder === join(homedir(), ".claude")) return true;
  if (!(await tree.list(join(folder, "projects"))).some((name) => ENCODED_PATH.test(name)))
    return false;
  return (
    /claude/i.test(basename(folder)) ||
    (await tree.list(folder)).some((name) => /^(history\.jsonl|settings\.json|plans)$/.test(name))
  );
}

/** Lists every working folder that the notes in a project folder may be about. */
export async function listWorkingFolders(tree: FileTree, folder: string): Promise<string[]> {
  const name = basename(folder).slice(0, MAX_ENCODED);
  const started = (await listStartFolders(tree, folder, /\.jsonl$/)).map(
    (path) => listPrefixes(path).find((prefix) => encodePath(prefix) === name) ?? path,
  );
  // Transcripts expire and notes do not, so the disk is searched for the name too.
  const drive = /^[A-Za-z](?=--)/.exec(name)?.[0];
  const root = drive ? `${drive}:\\` : parse(process.cwd()).root;
  return [...new Set([...started, ...(await decodePath(root, name))])];
}

async function listStartFolders(tree: FileTree, folder: string, transcript: RegExp) {
  const found: string[] = [];
  for (const name of await tree.list(folder)) {
    const isTranscript = name.endsWith(".jsonl") && transcript.test(name);
    const start = isTranscript && (await tree.peek(join(folder, name)));
    if (start) found.push(start);
  }
  return found;
}

/** The path may be from another system, so either separator counts. */
const listPrefixes = (path: string) =>
  [...path.matchAll(/[/\\]|$/g)].map(({ index }) => path.slice(0, index)).reverse();

async function decodePath(folder: string, name: string): Promise<string[]> {
  if (encodePath(folder) === name) return [folder];
  const found: string[] = [];
  for (const child of await readdir(folder).catch(() => [])) {
    const path = join(folder, child);
    if (`${name}-`.startsWith(`${encodePath(path)}-`))
      found.push(...(await decodePath(path, name)));
  }
  return found;
}
