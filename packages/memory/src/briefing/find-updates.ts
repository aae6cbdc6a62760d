import { extractContentTerms } from "@keelson/retrieval";
import type { ReadContext } from "../deps.js";
import { facet } from "../indexing/facets.js";
import { search } from "../indexing/find.js";
import { announcesChange, listTold } from "../reading/recency/find-statement.js";
import { measureCoverage } from "../text/sentences.js";
import { isSpoken } from "./format-chat-memory.js";
import { type LocatedItem, readLocated } from "./profile.js";

const CANDIDATES = 10;
/** The share of an earlier sentence's words that a change must have to be about the same. */
const MIN_COVERAGE = 0.5;

/**
 * Finds the end user's later messages that announce a change to what these ones say. A prompt about
 * Mastercard matches "I pay with my Mastercard", and not "I pay with PayPal now". `terms` are the
 * words of the sentences that they change.
 */
export async function findUpdates(
  from: ReadContext,
  { project, endUser }: { project: string; endUser: string },
  shown: readonly LocatedItem[],
): Promise<{ updates: LocatedItem[]; terms: string[] }> {
  const spoken = shown.filter(({ item }) => isSpoken(item));
  if (spoken.length === 0) return { updates: [], terms: [] };
  const query = spoken.map(({ item }) => item.text).join(" ");
  const { hits } = await search(from, {
    project,
    query,
    countsVisibleOnly: true,
    facets: [[facet.endUser(endUser)], [facet.kind("message")]],
    since: Math.min(...spoken.map(({ hit }) => hit.time)),
    limit: CANDIDATES + spoken.length,
  });
  const earlier = spoken.flatMap(({ hit, item }) =>
    listTold(item.text).map((text) => ({ ...hit, terms: extractContentTerms(text) })),
  );

  const unshown = hits.filter(({ id }) => !shown.some(({ item }) => item.id === id));
  const terms: string[] = [];
  const updates = (await readLocated(from, unshown)).filter(({ hit, item }) => {
    const changes = listTold(item.text).filter(announcesChange);
    const changed = earlier.filter(
      (old) =>
        old.time <= hit.time &&
        changes.some((text) => measureCoverage(old.terms, text) >= MIN_COVERAGE),
    );
    if (item.role !== "user" || changed.length === 0) return false;
    terms.push(...changed.flatMap((old) => old.terms));
    return true;
  });
  return { updates, terms };
}
