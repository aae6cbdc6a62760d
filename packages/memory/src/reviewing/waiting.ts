import { toIso, type Waiting } from "@keelson/core-contracts/internal";
import type { Reading } from "../deps.js";
import { facet } from "../indexing/facets.js";
import { browse, idsOf, projectsOf } from "../indexing/find.js";
import { loadMemories } from "../model/records.js";
import { isReadable, reachesEveryEndUser } from "../model/visibility.js";
import { clip } from "../text/sentences.js";

/** Where each memory that waits for a person is, oldest first. */
export async function waitingIn(from: Reading, only?: string) {
  const filter = {
    facets: [[facet.status("candidate")]],
    everyEndUser: reachesEveryEndUser(from.caller),
  };
  const found = [];
  for (const project of only === undefined ? await projectsOf(from) : [only]) {
    found.push((await browse(from, { project, ...filter })).items.reverse());
  }
  return found.flat().sort((a, b) => a.time - b.time);
}

/** Memory's part of the inbox. It shows no marks, which are most of what reading an item costs. */
export async function waitingMemories(
  from: Reading,
  project: string | undefined,
  limit: number,
): Promise<Waiting[]> {
  const memories = await loadMemories(
    from,
    idsOf((await waitingIn(from, project)).slice(0, limit)),
  );
  return memories
    .filter((memory) => isReadable(from.caller, memory))
    .map(({ id, project, body }) => ({
      id,
      kind: "memory",
      project,
      time: toIso(body.validFrom),
      summary: clip(body.text, 200),
    }));
}
