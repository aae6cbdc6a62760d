import { existsSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { sha256 } from "@keelson/core-contracts";
import { resolveSpoolFolder, type StorePlace } from "../store/spool-folder.js";

/*
 * A client gives its model a result whether or not the hook could record it. Such a conversation is marked
 * by an empty file, which needs no store and fits on a full disk. The file's name is a digest.
 */

const PREFIX = "keelson-unrecorded-";
/** A conversation that goes on has its mark journaled, so the file is not needed for ever. */
const KEPT_MS = 90 * 86_400_000;

/** In order of preference. The temporary folder is for a home folder that takes no file at all. */
function listMarks(spool: string | undefined, conversation: string): string[] {
  if (!spool) return [];
  const name = PREFIX + sha256(JSON.stringify([spool, conversation])).slice(0, 32);
  return [dirname(spool), tmpdir()].map((folder) => join(folder, name));
}

/** Whether a conversation's model has read something that was neither written nor kept. */
export const isUnrecorded = (spoolFolder: string | undefined, conversation: string) =>
  listMarks(spoolFolder, conversation).some((mark) => existsSync(mark));

/** Marks a conversation, so that it counts as having read untrusted text that Keelson has not. */
export function markUnrecorded(place: StorePlace, conversation: string): void {
  for (const mark of listMarks(resolveSpoolFolder(place), conversation)) {
    try {
      if (!existsSync(mark)) writeFileSync(mark, "", { flag: "wx", mode: 0o600 });
      removeOldMarks(dirname(mark));
    } catch {
      // The next place may take it.
    }
    if (existsSync(mark)) return;
  }
}

function removeOldMarks(folder: string): void {
  for (const name of readdirSync(folder).filter((one) => one.startsWith(PREFIX)))
    if (statSync(join(folder, name)).mtimeMs < Date.now() - KEPT_MS) rmSync(join(folder, name));
}
