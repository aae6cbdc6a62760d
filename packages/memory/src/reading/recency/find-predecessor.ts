import type { Found, Hit, Search } from "@keelson/retrieval";
import type { RecallHit } from "@keelson/runs";
import type { ReadContext } from "../../deps.js";
import { loadHitRecords } from "../../indexing/find.js";
import { isMemory, loadMemories, type StoredMemory } from "../../model/records.js";
import { MIN_COVERAGE } from "./compare-statements.js";
import { findStatement, readSubject } from "./find-statement.js";
import { findIndexed, rescore } from "./moved-hits.js";
import { asksForFirst, readSuccessor } from "./tense.js";

/** How many of the best hits are looked at, and how many replacements are followed back. */
const MAX_HITS = 10;
const MAX_STEPS = 20;

/**
 * Leads with the memory that the one on a question's subject replaced. "I live at 12 Oak St" answers
 * "What was my old address?" with no word in common, because "My new address is 9 Ash Lane" replaced it.
 */
export async function leadWithPredecessor(
  from: ReadContext,
  request: Search,
  { hits, terms }: { hits: RecallHit[]; terms: Found["terms"] },
): Promise<RecallHit[]> {
  const subject = readSubject(request.query, terms, readSuccessor(request.query));
  const records = await loadHitRecords(from, hits.slice(0, MAX_HITS));
  const [latest] = [...records.values()]
    .filter(isMemory)
    .flatMap((memory) => {
      const { coverage = 0 } =
        findStatement(subject, memory.body.text, { isAssertion: true }) ?? {};
      return coverage >= MIN_COVERAGE && memory.body.supersedes.length > 0
        ? { memory, coverage }
        : [];
    })
    .sort((a, b) => b.coverage - a.coverage || b.memory.body.validFrom - a.memory.body.validFrom);

  let [memory, found]: [StoredMemory | undefined, Hit | undefined] = [latest?.memory, undefined];
  for (let step = asksForFirst(request.query) ? MAX_STEPS : 1; memory && step > 0; step -= 1) {
    const replaced = await loadMemories(from, memory.body.supersedes);
    [memory] = replaced.sort((a, b) => b.body.validFrom - a.body.validFrom);
    found = (memory && (await findIndexed(from, request, memory))) ?? found;
  }
  if (!found) return hits;
  const { id, version } = found;
  const isFound = (hit: Hit) => hit.id === id && hit.version === version;
  const ordered = [hits.find(isFound) ?? found, ...hits.filter((hit) => !isFound(hit))];
  return rescore(ordered, hits);
}
