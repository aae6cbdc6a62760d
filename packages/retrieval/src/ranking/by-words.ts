import { occurrences } from "../analysis/term-string.js";
import type { Plan } from "../query/plan.js";
import type { Candidate, Contender } from "./candidate.js";
import { WEIGHTS } from "./weights.js";

export const placeOf = (
  { thread, position }: Pick<Candidate, "thread" | "position">,
  offset = 0,
) => (position === null ? undefined : `${thread} ${position + offset}`);

/** The contender that is so many turns from this one, if there is one. */
export type Beside = (entry: Contender, offset: number) => Contender | undefined;

export const NEIGHBOURS = [-2, -1, 1, 2];

const lengthOf = ({ totals }: Plan, { term_count }: Candidate) =>
  1 - WEIGHTS.length + (WEIGHTS.length * term_count * totals.entries) / Math.max(totals.terms, 1);

const saturated = (count: number, at = WEIGHTS.saturation) => (count * (at + 1)) / (count + at);

/** BM25, as though the entry had each of its terms once. `weight` is the sum of theirs. */
export const roughScore = (plan: Plan, entry: Candidate, weight: number) =>
  weight * saturated(1 / lengthOf(plan, entry));

export interface ByWords {
  /** BM25, over its own terms and those that the turns around it lend. */
  own: number;
  /** The same of its whole conversation or document. */
  thread: number;
  /** The query's terms that it has itself. */
  readonly has: Plan["terms"][number][];
  /** It has, or is lent, a term that says what the query is about. */
  isOnTopic: boolean;
}

/** The database scores nothing, so both databases rank alike. */
export function scoreByWords(
  plan: Plan,
  contenders: readonly Contender[],
  beside: Beside,
): Map<Contender, ByWords> {
  const scores = new Map(
    contenders.map((entry): [Contender, ByWords] => [
      entry,
      { own: 0, thread: 0, has: [], isOnTopic: false },
    ]),
  );
  const around = new Map(
    contenders.map((entry) => [entry, NEIGHBOURS.map((offset) => beside(entry, offset))]),
  );
  const threads = new Map<string, number>();

  for (const term of plan.terms) {
    const counts = new Map<Contender, number>();
    const inThreads = new Map<string, number>();
    for (const [entry, score] of scores) {
      const { stated, asked } = occurrences(entry.terms, term.term);
      if (stated + asked === 0) continue;
      score.has.push(term);
      const length = lengthOf(plan, entry);
      add(counts, entry, (stated + asked) / length);
      add(inThreads, entry.thread, (stated + asked) / length);

      const share = Math.min(WEIGHTS.shortTurn / entry.term_count, 1) / length;
      for (const [at, neighbour] of around.get(entry)?.entries() ?? []) {
        const offset = NEIGHBOURS[at] ?? 0;
        const lent = WEIGHTS.lent[offset + 2] ?? 0;
        if (neighbour)
          add(
            counts,
            neighbour,
            share * (stated * lent + asked * (offset === 1 ? WEIGHTS.lentToAnswer : lent)),
          );
      }
    }

    for (const [entry, score] of scores) {
      const count = counts.get(entry) ?? 0;
      score.own += term.weight * saturated(count);
      score.isOnTopic ||= count > 0 && term.isTelling;
    }
    for (const [thread, count] of inThreads)
      add(threads, thread, term.weight * saturated(count, 1));
  }

  if (plan.uses("threads"))
    for (const [entry, score] of scores) score.thread = threads.get(entry.thread) ?? 0;
  return scores;
}

function add<Key>(sums: Map<Key, number>, key: Key, amount: number): void {
  sums.set(key, (sums.get(key) ?? 0) + amount);
}
