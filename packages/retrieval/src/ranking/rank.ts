import { hasPhrase, isQuestion } from "../analysis/term-string.js";
import type { Hit } from "../entry.js";
import type { QueryPlan } from "../query/plan-query.js";
import { type LoadedCandidate, toHit } from "./candidate.js";
import { filterRelevant } from "./filter-relevant.js";
import { applyPriors } from "./priors.js";
import { type NeighbourLookup, type PossibleTerms, scoreByWords } from "./score-by-words.js";
import { WEIGHTS } from "./weights.js";

/** What a search by vectors found. */
export interface VectorMatches {
  /** Cosine similarity by `seq`, best first. */
  readonly similarities: ReadonlyMap<number, number>;
  /** Below this, the model finds a text unrelated. */
  readonly minSimilarity: number;
}

/** The bonus for an exact match, which outweighs every other score. */
const EXACT = 10;

/**
 * Returns the relevant candidates, best first, and the query's terms that any candidate contains.
 */
export function rank(
  plan: QueryPlan,
  contenders: readonly LoadedCandidate[],
  getPossibleTerms: PossibleTerms,
  meaning?: VectorMatches,
) {
  const beside = createNeighbourLookup(plan.uses("neighbours") ? contenders : []);
  const byWords = scoreByWords(plan, contenders, getPossibleTerms, beside);
  const byMeaning = scoreByMeaning(beside, meaning);
  const best = (part: "own" | "thread") =>
    Math.max(...[...byWords.values()].map((score) => score[part]), 1e-9);
  const [bestOwn, bestThread] = [best("own"), best("thread")];

  const isExact = ({ terms }: LoadedCandidate) =>
    plan.uses("exact") &&
    plan.exact.some((phrases) => phrases.every((phrase) => hasPhrase(terms, phrase)));
  const evidence = [...byWords].map(([entry, words]) => ({
    entry,
    words,
    isExact: words.matchedTerms.length > 0 && isExact(entry),
    isSimilar: (meaning?.similarities.get(entry.seq) ?? -1) >= (meaning?.minSimilarity ?? 0),
    isAnswer: isQuestion(beside(entry, -1)?.terms ?? ""),
  }));

  const ranked = filterRelevant(plan, evidence).map(({ entry, words, isExact }): Hit => {
    const fused =
      words.own / bestOwn + (WEIGHTS.thread * words.thread) / bestThread + byMeaning(entry);
    return toHit(entry, applyPriors(plan, entry, fused || 0.01) + (isExact ? EXACT : 0));
  });
  return {
    ranked: ranked.sort(compareHits),
    found: new Set([...byWords.values()].flatMap(({ matchedTerms }) => matchedTerms)),
  };
}

function createNeighbourLookup(entries: readonly LoadedCandidate[]): NeighbourLookup {
  const threads = new Map<string, Map<number | null, LoadedCandidate>>();
  for (const entry of entries)
    threads.set(entry.thread, (threads.get(entry.thread) ?? new Map()).set(entry.position, entry));
  return ({ thread, position }, offset) =>
    position === null ? undefined : threads.get(thread)?.get(position + offset);
}

/**
 * Scores by reciprocal rank, which unlike similarity is comparable between models. An answer gets a
 * share of its question's score.
 */
function scoreByMeaning(beside: NeighbourLookup, meaning?: VectorMatches) {
  const { halfRank } = WEIGHTS;
  const ranks = new Map(
    [...(meaning?.similarities.keys() ?? [])].map((seq, at) => [seq, halfRank / (halfRank + at)]),
  );
  const of = (entry: LoadedCandidate | undefined) => (entry && ranks.get(entry.seq)) ?? 0;

  return (entry: LoadedCandidate) => {
    if (ranks.size === 0) return 0;
    const before = beside(entry, -1);
    const lent =
      of(before) * (isQuestion(before?.terms ?? "") ? 1 : 0.4) + of(beside(entry, 1)) * 0.4;
    return WEIGHTS.meaning * (of(entry) + WEIGHTS.meaningLent * lent);
  };
}

/** Ties never depend on the order of indexing, so a rebuilt index gives the same answers. */
function compareHits(a: Hit, b: Hit): number {
  const byId = Number(a.id > b.id) - Number(a.id < b.id);
  return b.score - a.score || b.time - a.time || byId || a.start - b.start;
}
