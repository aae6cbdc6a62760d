import { isUnspaced } from "../analysis/words.js";
import type { Plan } from "../query/plan.js";
import type { ByWords } from "./by-words.js";
import type { Contender } from "./candidate.js";
import { isByNamedSpeaker, timeliness } from "./priors.js";

export interface Evidence {
  readonly entry: Contender;
  readonly words: ByWords;
  readonly isExact: boolean;
  readonly isSimilar: boolean;
  /** The turn before it ends in a question. */
  readonly isAnswer: boolean;
}

/** Leaves out whatever would only pad the results. That can be everything. */
export function bearing(plan: Plan, all: readonly Evidence[]): Evidence[] {
  const isTimely = ({ entry }: Evidence) => timeliness(plan, entry) === 1;
  const isBySpeaker = ({ entry }: Evidence) => isByNamedSpeaker(plan, entry);
  // Someone who looks up the very words does not want the turns around them.
  const isLookUp = all.some(({ isExact }) => isExact);
  const matches = ({ words, isAnswer }: Evidence) =>
    words.has.length > 0 || (words.own > 0 && (isAnswer || !isLookUp));

  if (plan.required && plan.telling.length > 1) {
    const hasIt = ({ words }: Evidence) => words.has.some(({ term }) => term === plan.required);
    if (!isLookUp && !all.some(hasIt)) return [];
  }
  // With no subject, a query asks for whatever fits its words, its dates or its speakers.
  if (plan.telling.length === 0) {
    return all.filter(
      (one) => matches(one) || isTimely(one) || (plan.periods.length === 0 && isBySpeaker(one)),
    );
  }
  if (!all.some(({ words, isSimilar }) => isSimilar || answers(plan, words))) {
    return all.filter((one) => isTimely(one) && isBySpeaker(one));
  }
  return all.filter(
    (one) => (one.words.isOnTopic && matches(one)) || one.isSimilar || isTimely(one),
  );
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
