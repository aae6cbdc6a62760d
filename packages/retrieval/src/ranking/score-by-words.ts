import { countOccurrences } from "../analysis/term-string.js";
import type { PlannedTerm, QueryPlan } from "../query/plan-query.js";
import type { EntryCandidate, LoadedCandidate } from "./candidate.js";
import { WEIGHTS } from "./weights.js";

export const toTurnKey = (
  { thread, position }: Pick<LoadedCandidate, "thread" | "position">,
  offset = 0,
) => (position === null ? undefined : `${thread} ${position + offset}`);

/** Finds the loaded candidate that is `offset` turns away from an entry, if there is one. */
export type NeighbourLookup = (
  entry: LoadedCandidate,
  offset: number,
) => LoadedCandidate | undefined;

export const NEIGHBOURS = [-2, -1, 1, 2];

type Sized = Pick<EntryCandidate, "term_count">;

const normaliseLength = ({ totals }: QueryPlan, { term_count }: Sized) =>
  1 - WEIGHTS.length + (WEIGHTS.length * term_count * totals.entries) / Math.max(totals.terms, 1);

const saturate = (count: number, at = WEIGHTS.saturation) => (count * (at + 1)) / (count + at);

/**
 * Estimates BM25 as though the entry had each of its terms once. `weight` is the sum of those
 * terms' weights.
 */
export const estimateScore = (plan: QueryPlan, entry: Sized, weight: number) =>
  weight * saturate(1 / normaliseLength(plan, entry));

export interface WordScore {
  /** BM25 over the entry's own terms, and a share of the terms of the turns around it. */
  own: number;
  /** BM25 of the entry's whole conversation or document. */
  thread: number;
  /** The query's terms that the entry itself contains. */
  readonly matchedTerms: PlannedTerm[];
  /** The entry or a neighbouring turn contains a key term of the query. */
  isOnTopic: boolean;
}

/** Has a bit for each term that an entry may have, by the term's place in the plan. */
export type PossibleTerms = (seq: number) => number;

/** One entry's score, while it is being added up. */
interface Tally extends WordScore {
  readonly entry: LoadedCandidate;
  readonly possibleTerms: number;
  /** Its own and its borrowed occurrences of the term that is being scored. */
  count: number;
  /** The turns at the offsets in `NEIGHBOURS`. */
  around: (Tally | undefined)[];
}

/** Scores are computed here and not in SQL, so that both databases rank alike. */
export function scoreByWords(
  plan: QueryPlan,
  contenders: readonly LoadedCandidate[],
  getPossibleTerms: PossibleTerms,
  beside: NeighbourLookup,
): Map<LoadedCandidate, WordScore> {
  const tallies = contenders.map((entry): Tally => {
    const possibleTerms = getPossibleTerms(entry.seq);
    return {
      entry,
      possibleTerms,
      count: 0,
      around: [],
      own: 0,
      thread: 0,
      matchedTerms: [],
      isOnTopic: false,
    };
  });
  const scores = new Map(tallies.map((tally) => [tally.entry, tally]));
  for (const tally of tallies)
    tally.around = NEIGHBOURS.map((offset) => {
      const neighbour = beside(tally.entry, offset);
      return neighbour && scores.get(neighbour);
    });
  const threads = new Map<string, number>();

  plan.terms.forEach((term, at) => {
    const inThreads = new Map<string, number>();
    tallies.forEach((tally) => {
      if (tally.possibleTerms & (1 << at)) countTerm(plan, term, tally, inThreads);
    });
    tallies.forEach((tally) => {
      if (tally.count === 0) return;
      tally.own += term.weight * saturate(tally.count);
      tally.isOnTopic ||= term.isKeyTerm;
      tally.count = 0;
    });
    inThreads.forEach((count, thread) => {
      addAmount(threads, thread, term.weight * saturate(count, 1));
    });
  });

  if (plan.uses("threads"))
    for (const tally of tallies) tally.thread = threads.get(tally.entry.thread) ?? 0;
  return scores;
}

/** Counts an entry's occurrences of a term for the entry, for its thread and, in part, for its neighbours. */
function countTerm(
  plan: QueryPlan,
  term: PlannedTerm,
  tally: Tally,
  inThreads: Map<string, number>,
) {
  const { entry } = tally;
  let [stated, asked] = [0, 0];
  for (const form of term.forms) {
    const found = countOccurrences(entry.terms, form);
    stated += found.stated;
    asked += found.asked;
  }
  if (stated + asked === 0) return;
  tally.matchedTerms.push(term);
  const length = normaliseLength(plan, entry);
  tally.count += (stated + asked) / length;
  addAmount(inThreads, entry.thread, (stated + asked) / length);

  const share = Math.min(WEIGHTS.shortTurn / entry.term_count, 1) / length;
  tally.around.forEach((neighbour, at) => {
    if (!neighbour) return;
    const offset = NEIGHBOURS[at] ?? 0;
    const lent = WEIGHTS.lent[offset + 2] ?? 0;
    neighbour.count +=
      share * (stated * lent + asked * (offset === 1 ? WEIGHTS.lentToAnswer : lent));
  });
}

function addAmount<Key>(sums: Map<Key, number>, key: Key, amount: number): void {
  sums.set(key, (sums.get(key) ?? 0) + amount);
}
