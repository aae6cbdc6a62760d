import type { Found, Hit, Search } from "@keelson/retrieval";
import type { RecallHit } from "@keelson/runs";
import type { ReadContext } from "../../deps.js";
import { loadHitRecords } from "../../indexing/find.js";
import { isMemory, loadMemories, type StoredMemory } from "../../model/records.js";
import { findLatestReplacement } from "../outdated-marks.js";
import { findStatement, readSubject, type Subject } from "./find-statement.js";
import { findIndexed, rescore } from "./moved-hits.js";
import { MIN_COVERAGE } from "./rival-hits.js";
import { asksForFirst, readOldThing, readSuccessor } from "./tense.js";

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
  const { query } = request;
  const successor = readSuccessor(query);
  const subject = readSubject(query, terms, successor ?? readOldThing(query));
  const match = await findVersionedMemory(from, subject, hits.slice(0, MAX_HITS));
  if (!match) return hits;

  // Any version of the memory may have the question's words.
  let memory: StoredMemory | undefined =
    successor === undefined ? await findLatestReplacement(from, match) : match;
  let found: Hit | undefined;
  for (let step = asksForFirst(query) ? MAX_STEPS : 1; memory && step > 0; step -= 1) {
    [memory] = (await loadMemories(from, memory.body.supersedes)).sort(compareNewestFirst);
    found = (memory && (await findIndexed(from, request, memory))) ?? found;
  }
  if (!found) return hits;
  const { id, version } = found;
  const isFound = (hit: Hit) => hit.id === id && hit.version === version;
  const ordered = [hits.find(isFound) ?? found, ...hits.filter((hit) => !isFound(hit))];
  return rescore(ordered, hits);
}

/** Finds the memory that has the most of a subject, among those that replaced another or were replaced. */
async function findVersionedMemory(from: ReadContext, subject: Subject, hits: readonly Hit[]) {
  const records = await loadHitRecords(from, hits);
  const [best] = [...records.values()]
    .filter(isMemory)
    .filter(({ body }) => body.supersedes.length > 0 || body.supersededBy)
    .map((memory) => ({
      memory,
      coverage: findStatement(subject, memory.body.text, { isAssertion: true })?.coverage ?? 0,
    }))
    .sort((a, b) => b.coverage - a.coverage || compareNewestFirst(a.memory, b.memory));
  return best && best.coverage >= MIN_COVERAGE ? best.memory : undefined;
}

const compareNewestFirst = (a: StoredMemory, b: StoredMemory) =>
  b.body.validFrom - a.body.validFrom;
