import { extractContentTerms } from "@keelson/retrieval";
import { isLikelyContradiction } from "./contradiction.js";
import { normaliseText, splitSentences } from "./sentences.js";

/** With fewer terms than this, a sentence can contain them all and still say something else. */
const MIN_TERMS = 3;

/**
 * The sentences of a text that say what a statement says: the same words, or all of its terms and
 * at most as many others.
 */
export function findRestatements(statement: string, text: string): string[] {
  const claims = splitSentences(statement).map(({ text: claim }) => ({
    claim,
    terms: extractContentTerms(claim),
  }));
  const telling = claims.filter(({ terms }) => claims.length === 1 || terms.length >= MIN_TERMS);

  return splitSentences(text)
    .map((sentence) => sentence.text)
    .filter((sentence) => {
      const own = extractContentTerms(sentence);
      return telling.some(({ claim, terms }) => {
        if (normaliseText(claim) === normaliseText(sentence)) return true;
        if (terms.length < MIN_TERMS || own.length > terms.length * 2) return false;
        return terms.every((term) => own.includes(term)) && !isLikelyContradiction(claim, sentence);
      });
    });
}
