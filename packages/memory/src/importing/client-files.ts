import { realpath } from "node:fs/promises";
import { basename, dirname, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { parseJsonObject } from "@keelson/core-contracts";
import {
  isConfigFolder,
  isProjectFolder,
  listWorkingFolders,
  SESSION_NAME,
} from "./claude-code-folders.js";
import { type FileTree, memoise, openArchiveTree, openDiskTree } from "./file-tree.js";
import { type FoundFile, readText } from "./find-files.js";
import type { ClientFile } from "./format.js";
import { readRecords } from "./read-records.js";

/* A coding client keeps the files of every repository in one folder. This tells whose each file is. */

const OF_UNKNOWN_WORK: ClientFile = { kind: "working", folders: [] };
/** What the user writes in Claude Code's folder, for every repository alike. */
const AUTHORED = /^(CLAUDE\.md|rules|skills|commands|agents|output-styles)$/;
const OTHER_CLIENTS =
  /^\.(gemini\/(tmp|history)|cursor\/(projects|plans)|copilot\/session-state|codex\/(sessions|memories))$/;

/** A transcript names its folder in its first message, after a little bookkeeping. */
const RECORDS_TRIED = 1000;

/** Returns a function that describes a file of the import at `path`, if a client keeps that file. */
export function createClientFileFinder(path: string) {
  const disk = createClassifier(openDiskTree(readWorkingFolder));
  let archive: Promise<typeof disk> | undefined;
  return async ({ realPath, inArchive }: FoundFile): Promise<ClientFile | undefined> => {
    if (!inArchive) return disk(realPath);
    archive ??= realpath(path)
      .then((top) => openArchiveTree(top, readWorkingFolder))
      .then(createClassifier);
    return (await archive)(realPath);
  };
}

function createClassifier(tree: FileTree) {
  const listFolders = memoise((folder) => listWorkingFolders(tree, folder));
  const isConfig = memoise((folder) => isConfigFolder(tree, folder));

  return async (path: string): Promise<ClientFile | undefined> => {
    let found: ClientFile | undefined;
    for (const folder of listFoldersAbove(path, tree.top)) {
      const names = relative(folder, path).split(sep);
      const [next = "", second = ""] = names;
      if (await isProjectFolder(tree, folder, next))
        return { kind: next === "memory" ? "note" : "working", folders: await listFolders(folder) };
      if (/^GitHub\.copilot-chat$/i.test(next) || isWorkspaceStorage(folder)) {
        const opened = await tree.peek(join(folder, "workspace.json"));
        const kind = names.includes("memory-tool") ? "note" : "working";
        return { kind, folders: opened ? [opened] : [] };
      }
      if (
        (SESSION_NAME.test(basename(folder)) && /^(tool-results|subagents)$/.test(next)) ||
        (next === "tool-results" && folder === tree.top) ||
        OTHER_CLIENTS.test(`${next}/${second}`) ||
        (!AUTHORED.test(next) && (await isConfig(folder)))
      )
        found = OF_UNKNOWN_WORK;
    }
    return found;
  };
}

/** VS Code has one such folder for each workspace. */
const isWorkspaceStorage = (folder: string) => basename(dirname(folder)) === "workspaceStorage";

/** Outermost first. */
function listFoldersAbove(path: string, top?: string): string[] {
  const folder = dirname(path);
  return path === top || folder === path ? [] : [...listFoldersAbove(folder, top), folder];
}

/** Reads the folder in which a Claude Code session began, or that a VS Code workspace has open. */
async function readWorkingFolder(file: FoundFile): Promise<string | undefined> {
  if (basename(file.path) === "workspace.json") {
    for await (const text of readText(file)) {
      const { folder } = parseJsonObject(text) ?? {};
      return typeof folder === "string" ? fileURLToPath(folder) : undefined;
    }
  } else if (file.path.endsWith(".jsonl")) {
    let tried = 0;
    for await (const { value } of readRecords(file, "lines", { onBroken() {} })) {
      if ("sessionId" in value && "cwd" in value && typeof value.cwd === "string") return value.cwd;
      if (++tried === RECORDS_TRIED) break;
    }
  }
  return undefined;
}
