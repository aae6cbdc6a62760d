import { toIso, type WaitingItem } from "@keelson/core-contracts";
import type { ReadContext } from "../deps.js";
import { facet } from "../indexing/facets.js";
import { browse, listIndexedProjects, toIds } from "../indexing/find.js";
import { loadMemories } from "../model/records.js";
import { isReadable, mayReachEveryEndUser } from "../model/visibility.js";
import { isOthersProject } from "../scopes/personal-projects.js";
import { clipText } from "../text/sentences.js";

/** Finds the index entries of the memories that wait for review, oldest first. */
export async function locateWaiting(from: ReadContext, only?: string) {
  const filter = {
    facets: [[facet.status("candidate")]],
    everyEndUser: mayReachEveryEndUser(from.caller),
  };
  const found = [];
  for (const project of only === undefined ? await listIndexedProjects(from) : [only]) {
    if (isOthersProject(from.caller, project)) continue;
    found.push((await browse(from, { project, ...filter })).items.reverse());
  }
  return found.flat().sort((a, b) => a.time - b.time);
}

/**
 * Lists the memories that wait for review, for the inbox. Conflicts and corrections are left out,
 * because they are most of the cost of reading an item.
 */
export async function listWaitingMemories(
  from: ReadContext,
  project: string | undefined,
  limit: number,
): Promise<WaitingItem[]> {
  const memories = await loadMemories(
    from,
    toIds((await locateWaiting(from, project)).slice(0, limit)),
  );
  return memories
    .filter((memory) => isReadable(from.caller, memory))
    .map(({ id, project, body }) => ({
      id,
      kind: "memory",
      project,
      time: toIso(body.validFrom),
      summary: clipText(body.text, 200),
    }));
}
