import { analyse } from "@keelson/retrieval";
import type { ClaimWord } from "../text/claim.js";
import { ALTERNATIVES, CHOICES, toWordSet } from "../text/lexicon.js";
import type { Assertion } from "./read-assertion.js";

/* Sorts an assertion's words, for the rules that compare two. */

const toTerms = (words: string) => new Set([...toWordSet(words)].flatMap(analyse));

/** Words that narrow nothing. */
export const GENERAL = toTerms(
  "repository project codebase monorepo code everywhere everything here whole entire",
);
/** Verbs that only lead to a value. */
export const LEADING = toTerms("run listen happen written host held scheduled stick keep done");

export const isRule = ({ clause }: Assertion) =>
  clause.kept === "rule" ||
  /^(?:(?:you|we) (?:should |must )?)?(?:always|never)\b/i.test(clause.text);

export const isOrder = (assertion: Assertion) =>
  isRule(assertion) || /^(?:do not|don['’]?t|avoid|no|use)\b/i.test(assertion.clause.text);

export const has = (words: readonly ClaimWord[], { term }: ClaimWord) =>
  words.some((word) => word.term === term);

export const selectAsserted = ({ words }: Assertion) => words.filter(({ denied }) => !denied);

/** The words that say something which the others do not. */
export const subtract = (words: readonly ClaimWord[], others: readonly ClaimWord[]) =>
  words.filter((word) => !has(others, word) && !GENERAL.has(word.term));

/** Leaves out the words that only say what these values are for, such as "package manager" beside pnpm. */
export function omitPurpose(words: readonly ClaimWord[], values: readonly ClaimWord[]) {
  const purposes = toTerms(values.map(({ family }) => findPurpose(family) ?? "").join(" "));
  return words.filter(({ term }) => !purposes.has(term) && !LEADING.has(term));
}

const findPurpose = (family: number | undefined) =>
  CHOICES[[...(ALTERNATIVES[family ?? -1] ?? [])].join(" ")];

/** Whether a word is one of several rival tools or conventions. */
export const isChoice = ({ family }: ClaimWord) => findPurpose(family) !== undefined;

export const isOnePhrase = (words: readonly ClaimWord[]) =>
  words.length <= 3 &&
  words.every(({ before }, at) => at === 0 || before === words[at - 1]?.written);
