import { homedir } from "node:os";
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
/** What the user writes in a client's own folder, for every repository alike. */
const AUTHORED = /^((CLAUDE|AGENTS)\.md|rules|skills|commands|prompts|agents|output-styles)$/;
const OTHER_CLIENTS =
  /^\.(gemini\/(tmp|history)|cursor\/(projects|plans)|copilot\/session-state|codex\/(sessions|memories))$/;

/** A transcript names its folder in its first message, after a little bookkeeping. */
const RECORDS_TRIED = 1000;

/** Returns a function that describes a file of an import, if a client keeps that file. */
export function createClientFileFinder() {
  const onDisk = createClassifier(openDiskTree(readWorkingFolder));
  let current: { archive: object; classify: typeof onDisk } | undefined;
  return async ({ realPath, archive }: FoundFile): Promise<ClientFile | undefined> => {
    if (!archive) return onDisk(realPath);
    if (current?.archive !== archive) {
      const tree = await openArchiveTree(archive, readWorkingFolder);
      current = { archive, classify: createClassifier(tree) };
    }
    // The archive may itself be one of a client's working files.
    const found = await current.classify(realPath);
    return found ?? (archive.named ? undefined : onDisk(archive.realPath));
  };
}

function createClassifier(tree: FileTree) {
  const listFolders = memoise((folder) => listWorkingFolders(tree, folder));
  const isConfig = memoise(
    async (folder) => (await isConfigFolder(tree, folder)) || isCodexHome(tree, folder),
  );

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

/** Whether this is Codex's own folder, which files its sessions by year, or a copy of it. */
async function isCodexHome(tree: FileTree, folder: string) {
  if (folder === join(homedir(), ".codex")) return true;
  const has = async (path: string, name: RegExp) =>
    (await tree.list(path)).some((one) => name.test(one));
  return (
    (await has(join(folder, "archived_sessions"), /^rollout-/)) ||
    ((await has(join(folder, "sessions"), /^\d{4}$/)) &&
      (/codex/i.test(basename(folder)) ||
        (await has(folder, /^(auth\.json|history\.jsonl|installation_id)$/))))
  );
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
