import { isUnspaced } from "../analysis/words.js";
import type { QueryPlan } from "../query/plan-query.js";
import type { LoadedCandidate } from "./candidate.js";
import { isByNamedSpeaker, scoreTimeliness } from "./priors.js";
import type { WordScore } from "./score-by-words.js";

export interface MatchEvidence {
  readonly entry: LoadedCandidate;
  readonly words: WordScore;
  readonly isExact: boolean;
  readonly isSimilar: boolean;
  /** The turn before it ends in a question. */
  readonly isAnswer: boolean;
}

/** Drops the candidates that would only pad the results, which may be all of them. */
export function filterRelevant(plan: QueryPlan, all: readonly MatchEvidence[]): MatchEvidence[] {
  const isTimely = ({ entry }: MatchEvidence) => scoreTimeliness(plan, entry) === 1;
  const isBySpeaker = ({ entry }: MatchEvidence) => isByNamedSpeaker(plan, entry);
  // A user who searches for an exact phrase does not want the turns around it.
  const isLookUp = all.some(({ isExact }) => isExact);
  const matches = ({ words, isAnswer }: MatchEvidence) =>
    words.matchedTerms.length > 0 || (words.own > 0 && (isAnswer || !isLookUp));

  if (plan.required && plan.keyWords.length > 1) {
    const hasIt = ({ words }: MatchEvidence) =>
      words.matchedTerms.some(({ term }) => term === plan.required);
    if (!isLookUp && !all.some(hasIt)) return [];
  }
  // With no subject, a query asks for whatever fits its words, its dates or its speakers.
  if (plan.keyWords.length === 0) {
    return all.filter(
      (one) => matches(one) || isTimely(one) || (plan.periods.length === 0 && isBySpeaker(one)),
    );
  }
  if (!all.some(({ words, isSimilar }) => isSimilar || hasKeyTermMatch(plan, words))) {
    return all.filter((one) => isTimely(one) && isBySpeaker(one));
  }
  return all.filter(
    (one) => (one.words.isOnTopic && matches(one)) || one.isSimilar || isTimely(one),
  );
}

/**
 * In a script with no spaces a word takes several pairs of characters, so a single shared pair does
 * not count as a match.
 */
function hasKeyTermMatch({ keyWords }: QueryPlan, { matchedTerms }: WordScore): boolean {
  const own = matchedTerms.filter(({ isKeyTerm: isTelling }) => isTelling);
  if (!own.every(({ word }) => isUnspaced(word))) return true;
  const alphabetic = keyWords.filter(
    ({ word }) => isUnspaced(word) && !/\p{sc=Han}|\p{sc=Hangul}/u.test(word),
  ).length;
  return (
    own.some(({ word }) => /\p{sc=Han}|\p{sc=Hangul}/u.test(word)) ||
    own.length >= Math.max(Math.min(alphabetic, 2), alphabetic / 3, 1)
  );
}
