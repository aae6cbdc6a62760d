import { existsSync, lstatSync } from "node:fs";
import { appendFile, readFile } from "node:fs/promises";
import { join } from "node:path";
import { coreFault, getErrorMessage, toFileFault, type Workplace } from "@keelson/core-contracts";
import { TEAM_FILE, type WorkplaceFiles } from "@keelson/memory";
import writeFileAtomic from "write-file-atomic";
import { readWholeLines } from "../config/read-text.js";
import { PROJECT_FILE } from "../projects/locate-checkout.js";
import { findRepository } from "./find-repository.js";
import { listAncestry } from "./folders.js";
import { listInstructionFiles } from "./instruction-files.js";

const MAX_TEAM_KIB = 256;
const MAX_CACHED = 200;
/** With this, git keeps the lines that each of two branches has added. */
const MERGE_RULE = `/${TEAM_FILE} merge=union`;

/** Reads the files that bear on memory at each use, and gives back the same object while one is unchanged. */
export function createWorkplaceFiles(): WorkplaceFiles {
  const known = new Map<string, { name: string; text: string }>();
  function intern(path: string, name: string, text: string) {
    const last = known.get(path);
    if (last?.text === text && last.name === name) return last;
    if (known.size >= MAX_CACHED) known.clear();
    const file = { name, text };
    known.set(path, file);
    return file;
  }

  return {
    readTeamFile(workplace) {
      const top = findTop(workplace);
      if (top === undefined) return undefined;
      const path = join(top, TEAM_FILE);
      const { text = "", modifiedAt = 0, problem } = readTeamText(path);
      return { file: intern(path, TEAM_FILE, text), modifiedAt, problem };
    },

    async writeTeamFile(workplace, text) {
      const top = findTop(workplace);
      if (top === undefined) throw coreFault("invalid_input", "The repository has gone.");
      if (Buffer.byteLength(text) > MAX_TEAM_KIB * 1024)
        throw coreFault(
          "input_too_large",
          `${TEAM_FILE} is full, at ${MAX_TEAM_KIB} KiB. Shorten it.`,
        );
      const path = join(top, TEAM_FILE);
      try {
        await addMergeRule(join(top, ".gitattributes"));
        await writeFileAtomic(path, text);
      } catch (error) {
        throw toFileFault(path, error);
      }
    },

    readInstructions: (workplace) =>
      listInstructionFiles(workplace).map(({ path, name, text, isLoaded }) => ({
        file: intern(`${path} as instructions`, name, text),
        isLoaded,
      })),
  };
}

/** The top of the working tree, for a submodule its superproject's, or else a folder that names its project. */
function findTop({ workingFolder }: Workplace): string | undefined {
  if (workingFolder === undefined) return undefined;
  let repository = findRepository(workingFolder);
  while (repository?.superproject) repository = repository.superproject;
  return (
    repository?.top ??
    listAncestry(workingFolder).find((folder) => existsSync(join(folder, PROJECT_FILE)))
  );
}

/** A link may have come with a clone, and could lead to any of the user's files. */
function readTeamText(path: string): { text?: string; modifiedAt?: number; problem?: string } {
  try {
    const found = lstatSync(path, { throwIfNoEntry: false });
    if (!found) return {};
    if (!found.isFile())
      return {
        problem: `${TEAM_FILE} is a link or a folder, and is not used. Make it a plain file.`,
      };
    const { text, isCut } = readWholeLines(path, MAX_TEAM_KIB * 1024);
    const problem = isCut
      ? `Only the first ${MAX_TEAM_KIB} KiB of ${TEAM_FILE} are read. Shorten it.`
      : undefined;
    return { text, modifiedAt: Math.floor(found.mtimeMs), problem };
  } catch (error) {
    return { problem: getErrorMessage(toFileFault(TEAM_FILE, error)) };
  }
}

/** Git does not follow a `.gitattributes` that is a link, and nor does this. */
async function addMergeRule(path: string): Promise<void> {
  const found = lstatSync(path, { throwIfNoEntry: false });
  if (found && !found.isFile()) return;
  const text = found ? await readFile(path, "latin1") : "";
  if (text.includes(`${TEAM_FILE} `)) return;
  const lineBreak = text.includes("\r\n") ? "\r\n" : "\n";
  await appendFile(path, (/[^\n]$/.test(text) ? lineBreak : "") + MERGE_RULE + lineBreak);
}
