import { resolveDefaultProject } from "@keelson/core-contracts";
import { extractContentTerms } from "@keelson/retrieval";
import type { ReadContext } from "../deps.js";
import { type Explanation, explain } from "../reading/explain.js";
import type { Item } from "../reading/item.js";
import { type ReadSourceRequest, readSource } from "../reading/read-source.js";
import { recallRepository } from "../reading/recall-repository.js";
import { measureCoverage } from "../text/sentences.js";
import { markScopes } from "./mark-scopes.js";
import { addScopedResults } from "./merge-scopes.js";
import { isTeamId, TEAM_FILE } from "./scope.js";
import { requireTeamMemory } from "./team-memories.js";

/** Recalls from a repository's projects, from the caller's own memory and from the team's. */
export async function recallScopes(
  from: ReadContext,
  question: Parameters<typeof addScopedResults>[1],
) {
  const { note, trace, ...own } = await recallRepository(from, question);
  const { results, warning } = await addScopedResults(from, question, own.results);
  const others = results
    .filter(({ scope }) => scope)
    .map(({ text, rationale }) => `${text} ${rationale ?? ""}`);
  const unmatched = ("unmatched" in trace ? trace.unmatched : undefined)?.filter(
    (word) => measureCoverage(extractContentTerms(word), others.join("\n")) === 0,
  );
  const empty = question.scope ? `Nothing in the scope ${question.scope} bears on this.` : note;
  return {
    ...own,
    results,
    trace: others.length > 0 && unmatched ? { ...trace, unmatched } : trace,
    ...(results.length === 0 && empty && { note: empty }),
    ...(warning && { warning }),
  };
}

export async function readInScope(from: ReadContext, place: ReadSourceRequest): Promise<Item[]> {
  const { id } = place;
  return markHere(
    from,
    isTeamId(id) ? [await requireTeamMemory(from, id)] : await readSource(from, place),
  );
}

export async function explainInScope(from: ReadContext, id: string): Promise<Explanation> {
  const none = { history: [], sources: [], witnesses: [], supersedes: [], citedBy: [] };
  const found: Explanation = isTeamId(id)
    ? {
        id,
        status: "active",
        writtenBy: TEAM_FILE,
        item: await requireTeamMemory(from, id),
        ...none,
      }
    : await explain(from, id);
  const [item] = await markHere(from, found.item ? [found.item] : []);
  return { ...found, ...(item && { item }) };
}

/** An id names no project, so a personal memory is compared with the one that the caller works in. */
function markHere(from: ReadContext, items: readonly Item[]) {
  const [first] = items;
  const project =
    first && first.scope !== "me" ? first.project : resolveDefaultProject(from.caller);
  return markScopes(from, project, items);
}
