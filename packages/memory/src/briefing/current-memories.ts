import type { ReadContext } from "../deps.js";
import { facet } from "../indexing/facets.js";
import { browse } from "../indexing/find.js";
import type { MemoryType } from "../model/labels.js";
import { readItems } from "../reading/read-hits.js";

/**
 * Lists a project's memories of these types that hold now, and counts those beyond the limit.
 * Trusted memories come first, and then the newest.
 */
export async function listCurrentMemories(
  from: ReadContext,
  project: string,
  types: MemoryType[],
  limit: number,
  siblings?: readonly string[],
  except: readonly string[] = [],
) {
  const now = from.now();
  // A memory whose replacement starts at a later date still holds.
  const facets = [types.map(facet.type), [facet.status("active"), facet.status("superseded")]];
  const find = async (more: string[][], without: string[]) =>
    (
      await browse(from, {
        project,
        siblings,
        facets: [...facets, ...more],
        without,
        begunBy: now,
        openAt: now,
      })
    ).items;
  // However much an agent or an import writes, it cannot push out what the user said.
  const skipped = new Set(except);
  const trusted = await find([[facet.trusted]], []);
  const hits = [...trusted, ...(await find([], [facet.trusted]))].filter(
    ({ id }) => !skipped.has(id),
  );
  return {
    items: await readItems(from, hits.slice(0, limit)),
    more: Math.max(hits.length - limit, 0),
  };
}
