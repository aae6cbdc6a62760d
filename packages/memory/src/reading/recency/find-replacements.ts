import { type Found, type Hit, RankingSignal, type Search } from "@keelson/retrieval";
import type { ReadContext } from "../../deps.js";
import { facet } from "../../indexing/facets.js";
import { hasEndedMemories, loadHitRecords, search } from "../../indexing/find.js";
import { isMemory } from "../../model/records.js";
import { findLatestReplacement } from "../outdated-marks.js";
import { findStatement, readSubject } from "./find-statement.js";
import { findIndexed } from "./moved-hits.js";
import type { StatingHit } from "./rival-hits.js";

const MAX_REPLACED = 5;

/**
 * Finds the memories that replaced the ones on a search's subject. "I moved to Berlin" answers "Where
 * do I live?" with no word in common, because it replaced "I live in Paris". A replacement that is
 * among the `known` hits keeps that hit.
 */
export async function findReplacements(
  from: ReadContext,
  request: Search,
  known: readonly Hit[],
  knownTerms: Found["terms"],
): Promise<StatingHit[]> {
  const { project, query, openAt } = request;
  if (openAt === undefined || !(await hasEndedMemories(from, project))) return [];
  const { hits, terms } = await search(from, {
    project,
    query,
    countsVisibleOnly: true,
    ignoring: RankingSignal.exclude(["light_words"]).options,
    endedBy: openAt,
    facets: [[facet.status("superseded")]],
    // A new goal or state replaces the last, whatever each is about.
    without: [facet.type("goal"), facet.type("state")],
    limit: MAX_REPLACED,
  });
  const all = new Map([...terms, ...knownTerms].map((one) => [one.term, one]));
  const subject = readSubject(query, [...all.values()]);

  const found = new Map<string, StatingHit>();
  for (const old of (await loadHitRecords(from, hits)).values()) {
    if (!isMemory(old)) continue;
    const statement = findStatement(subject, old.body.text, { isAssertion: true });
    if (!statement) continue;
    const record = await findLatestReplacement(from, old);
    if (statement.coverage <= (found.get(record.id)?.coverage ?? 0)) continue;

    const hit =
      known.find(({ id }) => id === record.id) ?? (await findIndexed(from, request, record));
    if (hit)
      found.set(record.id, {
        ...statement,
        sentence: record.body.text,
        hit,
        record,
        replaced: old.id,
      });
  }
  return [...found.values()];
}
