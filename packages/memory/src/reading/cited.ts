import type { ReadContext } from "../deps.js";
import { facet } from "../indexing/facets.js";
import { browse, toIds } from "../indexing/find.js";
import { loadHistory, loadMemories } from "../model/records.js";

/** Returns the ids, among these, that any revision of a memory cites as a source. */
export async function filterCitedByMemories(
  from: ReadContext,
  project: string,
  ids: readonly string[],
) {
  const { items } = await browse(from, {
    project,
    facets: [ids.map(facet.cites)],
    everyEndUser: true,
  });
  const cited = new Set<string>();
  for (const memory of await loadMemories(from, toIds(items))) {
    for (const { body } of await loadHistory(from, memory))
      for (const { id } of body.sources) cited.add(id);
  }
  return ids.filter((id) => cited.has(id));
}
