import { extractContentTerms, splitWords } from "@keelson/retrieval";
import { isLikelyContradiction } from "../text/contradiction.js";
import { measureCoverage, normaliseText, splitSentences } from "../text/sentences.js";

/* Checks a model's wording against the words that it quotes. These checks go by form, in any language. */

/** The share of a fact's words that must be in its quote. */
const MIN_SUPPORT = 0.6;
/** The share of a fact's words that must be in a memory which it is said to repeat. */
const MIN_REPEATED = 0.5;

const NEGATION =
  /(?<![\p{L}'’])(?:no|not|never|cannot|nicht|nie(?:mals)?|kein\p{L}*|ne|pas|jamais|nunca|jamás|não|non|niet|nooit|geen|inte|ikke|aldri|aldrig|ei|nigdy|не|нет|никогда)(?![\p{L}-])|n['’]t\b|[不没别]|ない|ません|禁止|않/iu;
/** A number, an address, a link or a path. */
const VALUE = /\d|[@/\\]|\w\.\w/;
const QUESTION = /[?？؟][\s"')!]*$/;

export const hasNegation = (text: string) => NEGATION.test(text);

/** Widens a quote to the whole sentences that it is part of. Undefined if the text does not have it exactly. */
export function findQuotedSentences(text: string, quote: string) {
  const at = quote.trim() ? text.indexOf(quote.trim()) : -1;
  if (at === -1) return undefined;
  const until = at + quote.trim().length;
  const covering = splitSentences(text).filter(({ start, end }) => end > at && start < until);
  const [start, end] = [covering[0]?.start ?? at, covering.at(-1)?.end ?? until];
  return { start, end, text: text.slice(start, end) };
}

/**
 * Whether a message has the quote, and the quote says what the fact does. The sentences around the
 * quote count too, so that "use npm" cannot be cut out of "Don't use npm" or "Should we use npm?".
 */
export function isSupported(fact: { text: string; quote: string }, message: string): boolean {
  const said = findQuotedSentences(message, fact.quote)?.text;
  return (
    said !== undefined &&
    !QUESTION.test(said) &&
    measureCoverage(extractContentTerms(fact.text), fact.quote) >= MIN_SUPPORT &&
    agrees(fact.text, said)
  );
}

/**
 * Whether a fact could be a memory's statement in other words. One other word can be another day or
 * size, so it takes a model that `isBelieved` to pass over any.
 */
export function mayRepeat(fact: string, memory: string, isBelieved = true): boolean {
  const known = new Set(splitWords(memory));
  const isCovered = isBelieved
    ? measureCoverage(extractContentTerms(fact), memory) >= MIN_REPEATED
    : splitWords(fact).every((word) => known.has(word));
  return isCovered && agrees(fact, memory);
}

/** Whether a memory says what a fact does, as a quote would have to. */
export const saysAll = (memory: string, fact: string) =>
  measureCoverage(extractContentTerms(fact), memory) >= MIN_SUPPORT;

/** Whether a fact has no value that its source lacks, and denies only what its source denies. */
function agrees(fact: string, source: string): boolean {
  if (normaliseText(fact) === normaliseText(source)) return true;
  const known = new Set(listValues(source));
  const clauses = splitAtPunctuation(source);
  return (
    listValues(fact).every((value) => known.has(value)) &&
    splitAtPunctuation(fact).every((clause) => {
      const terms = extractContentTerms(clause);
      const shares = clauses.map((other) => measureCoverage(terms, other));
      const closest = clauses.filter((_, at) => shares[at] === Math.max(...shares));
      return closest.some(
        (other) =>
          hasNegation(clause) === hasNegation(other) && !isLikelyContradiction(clause, other),
      );
    })
  );
}

const listValues = (text: string) =>
  (normaliseText(text).match(/\w+(?:[.@/\\:-]+\w+)*/g) ?? []).filter((word) => VALUE.test(word));

const splitAtPunctuation = (text: string) =>
  text.split(/[,;.!](?:\s|$)|[，；。、！\n]/).filter((clause) => clause.trim());
