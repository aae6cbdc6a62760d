import type { Hit, Search } from "@keelson/retrieval";
import type { RecallHit } from "@keelson/runs";
import type { ReadContext } from "../../deps.js";
import { facet } from "../../indexing/facets.js";
import { browse } from "../../indexing/find.js";
import type { StoredMemory } from "../../model/records.js";

/* Hits that take a place among a search's results for another reason than their words. */

/** Finds a memory's hit. The index says whether the caller may read it, and whether it passes the search's filters. */
export async function findIndexed(
  from: ReadContext,
  { project, facets = [], without, since, begunBy, openAt }: Search,
  { id, body }: StoredMemory,
): Promise<Hit | undefined> {
  const wording = [...facets, [facet.says(body.text)]];
  const own = body.endUser === undefined ? [] : [[facet.endUser(body.endUser)]];
  const filter = { project, without, since, begunBy, openAt, facets: [...wording, ...own] };
  return (await browse(from, filter)).items.find((hit) => hit.id === id);
}

/** Gives each hit the score of its new place, so that results can still be merged by score. */
export const rescore = (ordered: readonly RecallHit[], ranked: readonly Hit[]): RecallHit[] =>
  ordered.map((hit, at) => ({ ...hit, score: (ranked[at] ?? ranked.at(-1))?.score ?? 1 }));
