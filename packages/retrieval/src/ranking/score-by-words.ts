import { countOccurrences } from "../analysis/term-string.js";
import type { QueryPlan } from "../query/plan-query.js";
import type { EntryCandidate, LoadedCandidate } from "./candidate.js";
import { WEIGHTS } from "./weights.js";

export const toTurnKey = (
  { thread, position }: Pick<EntryCandidate, "thread" | "position">,
  offset = 0,
) => (position === null ? undefined : `${thread} ${position + offset}`);

/** Finds the loaded candidate that is `offset` turns away from an entry, if there is one. */
export type NeighbourLookup = (
  entry: LoadedCandidate,
  offset: number,
) => LoadedCandidate | undefined;

export const NEIGHBOURS = [-2, -1, 1, 2];

const normaliseLength = ({ totals }: QueryPlan, { term_count }: EntryCandidate) =>
  1 - WEIGHTS.length + (WEIGHTS.length * term_count * totals.entries) / Math.max(totals.terms, 1);

const saturate = (count: number, at = WEIGHTS.saturation) => (count * (at + 1)) / (count + at);

/**
 * Estimates BM25 as though the entry had each of its terms once. `weight` is the sum of those
 * terms' weights.
 */
export const estimateScore = (plan: QueryPlan, entry: EntryCandidate, weight: number) =>
  weight * saturate(1 / normaliseLength(plan, entry));

export interface WordScore {
  /** BM25 over the entry's own terms, and a share of the terms of the turns around it. */
  own: number;
  /** BM25 of the entry's whole conversation or document. */
  thread: number;
  /** The query's terms that the entry itself contains. */
  readonly matchedTerms: QueryPlan["terms"][number][];
  /** The entry or a neighbouring turn contains a key term of the query. */
  isOnTopic: boolean;
}

/** Scores are computed here and not in SQL, so that both databases rank alike. */
export function scoreByWords(
  plan: QueryPlan,
  contenders: readonly LoadedCandidate[],
  beside: NeighbourLookup,
): Map<LoadedCandidate, WordScore> {
  const scores = new Map(
    contenders.map((entry): [LoadedCandidate, WordScore] => [
      entry,
      { own: 0, thread: 0, matchedTerms: [], isOnTopic: false },
    ]),
  );
  const around = new Map(
    contenders.map((entry) => [entry, NEIGHBOURS.map((offset) => beside(entry, offset))]),
  );
  const threads = new Map<string, number>();

  for (const term of plan.terms) {
    const counts = new Map<LoadedCandidate, number>();
    const inThreads = new Map<string, number>();
    for (const [entry, score] of scores) {
      const { stated, asked } = countOccurrences(entry.terms, term.term);
      if (stated + asked === 0) continue;
      score.matchedTerms.push(term);
      const length = normaliseLength(plan, entry);
      addAmount(counts, entry, (stated + asked) / length);
      addAmount(inThreads, entry.thread, (stated + asked) / length);

      const share = Math.min(WEIGHTS.shortTurn / entry.term_count, 1) / length;
      for (const [at, neighbour] of around.get(entry)?.entries() ?? []) {
        const offset = NEIGHBOURS[at] ?? 0;
        const lent = WEIGHTS.lent[offset + 2] ?? 0;
        if (neighbour)
          addAmount(
            counts,
            neighbour,
            share * (stated * lent + asked * (offset === 1 ? WEIGHTS.lentToAnswer : lent)),
          );
      }
    }

    for (const [entry, score] of scores) {
      const count = counts.get(entry) ?? 0;
      score.own += term.weight * saturate(count);
      score.isOnTopic ||= count > 0 && term.isKeyTerm;
    }
    for (const [thread, count] of inThreads)
      addAmount(threads, thread, term.weight * saturate(count, 1));
  }

  if (plan.uses("threads"))
    for (const [entry, score] of scores) score.thread = threads.get(entry.thread) ?? 0;
  return scores;
}

function addAmount<Key>(sums: Map<Key, number>, key: Key, amount: number): void {
  sums.set(key, (sums.get(key) ?? 0) + amount);
}
