import type { FileAction } from "./note.js";

const CHANGES = { Add: "created", Update: "changed", Delete: "deleted" } as const;
const HEADER = /^\*\*\* (?:(Add|Update|Delete) File|Move to): (.+)/gm;

/** Lists what a patch in Codex's format does to each file. */
export function readPatch(patch: string): FileAction[] {
  const files: FileAction[] = [];
  for (const [, verb, named = ""] of patch.matchAll(HEADER)) {
    const path = named.trim();
    if (verb) files.push({ kind: "file", path, change: CHANGES[verb as keyof typeof CHANGES] });
    else files.push({ kind: "file", path, change: "renamed", from: files.pop()?.path });
  }
  return files;
}

/** The lines of a patch that name its files. */
export const listPatchHeaders = (patch: string) => patch.match(HEADER) ?? [];
