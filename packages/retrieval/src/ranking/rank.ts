import { endsInQuestion, hasPhrase } from "../analysis/term-string.js";
import { isUnspaced } from "../analysis/words.js";
import type { Hit } from "../entry.js";
import type { Plan } from "../query/plan.js";
import { type ByWords, placeOf, scoreByWords } from "./by-words.js";
import type { Contender } from "./candidate.js";
import { isByNamedSpeaker, timeliness, weighed } from "./priors.js";
import { WEIGHTS } from "./weights.js";

/** What a search by vectors found. */
export interface Meaning {
  /** Cosine similarity by `seq`, best first. */
  readonly similarities: ReadonlyMap<number, number>;
  /** Below this, the model finds a text unrelated. */
  readonly minSimilarity: number;
}

export interface Ranked extends Hit {
  readonly isExact: boolean;
}

/** No other score comes near it. */
const EXACT = 10;

/** The contenders that bear on the query, best first, and the terms that any of them has. */
export function rank(plan: Plan, contenders: readonly Contender[], meaning?: Meaning) {
  const byWords = scoreByWords(plan, contenders);
  const byMeaning = scoreByMeaning(plan, contenders, meaning);
  const best = (part: "own" | "thread") =>
    Math.max(...[...byWords.values()].map((score) => score[part]), 1e-9);
  const [bestOwn, bestThread] = [best("own"), best("thread")];

  const isSimilar = ({ seq }: Contender) =>
    (meaning?.similarities.get(seq) ?? -1) >= (meaning?.minSimilarity ?? 0);
  const isAnswered = [...byWords].some(
    ([entry, words]) => isSimilar(entry) || answers(plan, words),
  );
  // With no subject, a query asks for whatever fits its speakers, dates or words.
  const bears = (entry: Contender, { own, isOnTopic }: ByWords) =>
    plan.telling.length === 0
      ? own > 0 ||
        timeliness(plan, entry) === 1 ||
        (plan.periods.length === 0 && isByNamedSpeaker(plan, entry))
      : (isAnswered && (isOnTopic || isSimilar(entry))) ||
        (timeliness(plan, entry) === 1 && (isAnswered || isByNamedSpeaker(plan, entry)));

  const ranked = [...byWords]
    .filter(([entry, words]) => bears(entry, words))
    .map(([entry, words]): Ranked => {
      const { id, version, start, end, time, terms } = entry;
      const fused =
        words.own / bestOwn + (WEIGHTS.thread * words.thread) / bestThread + byMeaning(entry);
      const isExact =
        plan.uses("exact") &&
        plan.exact.some((phrases) => phrases.every((phrase) => hasPhrase(terms, phrase)));
      return {
        id,
        version,
        start,
        end,
        time,
        isExact,
        score: weighed(plan, entry, fused || 0.01) + (isExact ? EXACT : 0),
      };
    });
  return {
    ranked: ranked.sort(bestFirst),
    found: new Set([...byWords.values()].flatMap(({ has }) => has)),
  };
}

/** One pair of characters in common is chance, where it takes several to spell a word. */
function answers({ telling }: Plan, { has }: ByWords): boolean {
  const own = has.filter(({ isTelling }) => isTelling);
  if (!own.every(({ word }) => isUnspaced(word))) return true;
  const alphabetic = telling.filter(
    ({ word }) => isUnspaced(word) && !/\p{sc=Han}|\p{sc=Hangul}/u.test(word),
  ).length;
  return (
    own.some(({ word }) => /\p{sc=Han}|\p{sc=Hangul}/u.test(word)) ||
    own.length >= Math.max(Math.min(alphabetic, 2), alphabetic / 3, 1)
  );
}

/** By reciprocal rank, which means the same for every model. An answer takes some of its question's. */
function scoreByMeaning(plan: Plan, contenders: readonly Contender[], meaning?: Meaning) {
  const ranks = new Map(
    [...(meaning?.similarities.keys() ?? [])].map((seq, at) => [
      seq,
      WEIGHTS.halfRank / (WEIGHTS.halfRank + at),
    ]),
  );
  const turns = new Map(contenders.map((entry) => [placeOf(entry), entry]));
  const of = (entry: Contender | undefined) => (entry && ranks.get(entry.seq)) ?? 0;

  return (entry: Contender) => {
    const [before, after] =
      entry.position !== null && plan.uses("neighbours")
        ? [-1, 1].map((offset) => turns.get(placeOf(entry, offset)))
        : [];
    const lent = of(before) * (endsInQuestion(before?.terms ?? "") ? 1 : 0.4) + of(after) * 0.4;
    return WEIGHTS.meaning * (of(entry) + WEIGHTS.meaningLent * lent);
  };
}

/** Ties never depend on the order of indexing, so a rebuilt index gives the same answers. */
function bestFirst(a: Hit, b: Hit): number {
  const byId = Number(a.id > b.id) - Number(a.id < b.id);
  return b.score - a.score || b.time - a.time || byId || a.start - b.start;
}
