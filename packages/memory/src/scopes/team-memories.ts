import { allows, isWithinCeiling, servesCustomer, toIso } from "@keelson/core-contracts";
import { cleanForStorage } from "@keelson/safety";
import type { ReadContext } from "../deps.js";
import { createNotFoundFault } from "../model/visibility.js";
import type { Item } from "../reading/item.js";
import { hasConflictMarkers } from "../text/markdown-blocks.js";
import { cacheByFile, type FileText } from "./files.js";
import { TEAM_FILE } from "./scope.js";
import { parseTeamFile } from "./team-format.js";
import { loadTrustedIds } from "./team-trust.js";

/*
 * The team's memories are read from the working tree each time, and never stored. So they follow pulls and branches,
 * two worktrees each have their own, and no read has to write.
 */

const readAllLines = cacheByFile(({ text }) => parseTeamFile(text));

export const readTeamLines = (file: FileText) =>
  readAllLines(file).filter(({ isRemoved }) => !isRemoved);

/** Reads the team's file, if the caller works in this project's repository and may read what is internal to it. */
export function findTeamFile({ caller, files }: ReadContext, project: string | undefined) {
  const { workplace, grant } = caller;
  const isOpen =
    project !== undefined &&
    project === workplace?.project &&
    allows(grant.projects, project) &&
    isWithinCeiling(grant.sensitivity, "internal") &&
    !servesCustomer(caller);
  return isOpen ? files?.readTeamFile(workplace) : undefined;
}

export interface TeamMemories {
  /** In the file's order, and as they are written there. Show only what `maskItems` returns. */
  readonly items: Item[];
  /** What the user has to put right in the file. */
  readonly warning?: string;
}

export async function readTeamMemories(
  from: ReadContext,
  project = from.caller.workplace?.project,
): Promise<TeamMemories> {
  const found = findTeamFile(from, project);
  if (!found || project === undefined) return { items: [] };
  const lines = readTeamLines(found.file);
  const trusted = lines.length > 0 ? await loadTrustedIds(from, project) : new Set();
  const seen = new Set<string>();
  const time = toIso(found.modifiedAt);
  const items = lines
    .filter(({ id }) => !seen.has(id) && seen.add(id))
    .map(
      ({ id, type, text, rationale, line }): Item => ({
        id,
        project,
        scope: "team",
        kind: "memory",
        text,
        origin: trusted.has(id) ? "reviewed" : "external",
        sensitivity: "internal",
        time,
        ref: TEAM_FILE,
        line,
        type,
        status: "active",
        ...(rationale && { rationale }),
      }),
    );
  return { items, warning: found.problem ?? describeMergeProblem(found.file) };
}

function describeMergeProblem(file: FileText): string | undefined {
  if (hasConflictMarkers(file.text))
    return `${TEAM_FILE} has a merge conflict. Both sides are read until it is resolved.`;
  const returned = readAllLines(file).filter(({ isRemoved }) => isRemoved);
  if (returned.length === 0) return undefined;
  const where = returned.slice(0, 20).map(({ line }) => line);
  return `${TEAM_FILE} has removed memories again, at line ${where.join(", ")}, and they are not read. Delete them there, or remember one again to keep it.`;
}

/** Takes credentials and private spans out of what is shown of a file, as a write would. */
export async function maskItems<Some extends { text: string }>(items: readonly Some[]) {
  const masked: Some[] = [];
  for (const item of items) masked.push((await cleanForStorage(item)).value);
  return masked.filter(({ text }) => text.trim() !== "");
}

export async function requireTeamMemory(from: ReadContext, id: string): Promise<Item> {
  const { items } = await readTeamMemories(from);
  const [item] = await maskItems(items.filter((one) => one.id === id));
  if (item) return item;
  throw createNotFoundFault(id);
}
