import type { RecallHit } from "@keelson/runs";
import type { ReadContext } from "../deps.js";
import { loadMemories } from "../model/records.js";
import type { RecallResult } from "../reading/item.js";
import { type ReadHitsOptions, readHits, toWholeHit } from "../reading/read-hits.js";
import {
  type LocatedHits,
  locate,
  type RecallOptions,
  type RecallRequest,
} from "../reading/recall.js";
import { addScopedResults, listFilledPersonalProjects } from "./merge-scopes.js";
import { isTeamId } from "./scope.js";
import { findTeamFile, maskItems, readTeamMemories } from "./team-memories.js";

/* Recall of every scope in two steps, for a caller that journals the hits and not their text. */

/** Finds a project's hits, and among them the personal and the team's memories that hold there. */
export async function locateInScopes(
  from: ReadContext,
  question: RecallRequest,
  options?: RecallOptions,
): Promise<LocatedHits> {
  const located = await locate(from, question, options);
  const hasOthers =
    findTeamFile(from, question.project)?.file.text ||
    (await listFilledPersonalProjects(from)).length > 0;
  if (!hasOthers) return located;

  const own = await readHits(from, located.hits);
  const { results } = await addScopedResults(from, question, own, options);
  const unplaced = [...located.hits];
  const hits: RecallHit[] = [];
  for (const { id, scope, text, score, status, overriddenBy } of results) {
    if (scope === "team")
      hits.push({ id, version: null, start: 0, end: text.length, time: 0, score });
    else if (scope === "me") {
      const holds = status === "active" && !overriddenBy;
      for (const memory of await loadMemories(from, holds ? [id] : []))
        hits.push({ ...toWholeHit(memory), score });
    } else {
      // A document may have several hits, which come in the same order.
      const at = unplaced.findIndex((hit) => hit.id === id);
      hits.push(...unplaced.splice(at, 1));
    }
  }
  return { ...located, hits };
}

/** Loads each hit's text. A line that has left the team's file is left out, like an erased record. */
export async function readHitsInScopes(
  from: ReadContext,
  hits: readonly RecallHit[],
  options?: ReadHitsOptions,
): Promise<RecallResult[]> {
  const stored = hits.filter(({ id }) => !isTeamId(id));
  const results = await readHits(from, stored, options);
  const { items } = stored.length < hits.length ? await readTeamMemories(from) : { items: [] };
  for (const [at, { id, score }] of hits.entries())
    for (const line of await maskItems(items.filter((item) => item.id === id)))
      results.splice(at, 0, { ...line, score });
  return results;
}
