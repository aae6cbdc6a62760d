import { extractKeyTerms } from "@keelson/retrieval";

/** Some words of a text that may be a person's name. */
export interface NameSpan {
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

const WORD = /[\p{L}\p{N}][\p{L}\p{M}\p{N}_-]*(?:['’](?!s\b)\p{Lu}[\p{L}\p{M}]*)?/gu;
const MAX_WORDS = 4;
const hasCapital = (text: string) => /^\p{Lu}/u.test(text);

/**
 * Finds the runs of words that may be a name, longest first at each position. A name needs
 * capitals, unless the text is a query or has none. A run that another capitalised word follows is
 * only the start of a name, and is left out.
 */
export function findPossibleNames(
  text: string,
  isQuery = false,
  maxLowerCaseWords = MAX_WORDS,
): NameSpan[] {
  const isCaseless = isQuery || !/\p{Lu}/u.test(text);
  const words = [...text.matchAll(WORD)].map(({ 0: word, index }) => ({
    text: word,
    start: index,
    end: index + word.length,
    mayEnd: isCaseless || !/^[\p{Ll}\p{N}]/u.test(word),
  }));
  return words.flatMap((first, at) => {
    if (!first.mayEnd) return [];
    const spans: NameSpan[] = [];
    const longest = hasCapital(first.text) ? MAX_WORDS : maxLowerCaseWords;
    for (let length = 1; length <= longest; length += 1) {
      const [last, next] = [words[at + length - 1], words[at + length]];
      if (!last) break;
      const goesOn =
        next &&
        /^\.? $/.test(text.slice(last.end, next.start)) &&
        (last.text.length < 3 || text[last.end] === " ");
      const isCut = goesOn && hasCapital(last.text) && hasCapital(next.text) && next.text !== "I";
      if (last.mayEnd && !isCut && (length > 1 || isNameByItself(text, first)))
        spans.unshift({
          text: text.slice(first.start, last.end),
          start: first.start,
          end: last.end,
        });
      if (!goesOn) break;
    }
    return spans;
  });
}

/**
 * A common word such as "Will" counts as a name only if it is capitalised in the middle of a
 * sentence.
 */
const isNameByItself = (text: string, { text: word, start }: NameSpan) =>
  (hasCapital(word) &&
    word !== "I" &&
    /[\p{L}\p{N},] $/u.test(text.slice(Math.max(start - 2, 0), start))) ||
  extractKeyTerms(word).length > 0;

export const isFirstPerson = (text: string) =>
  /(?<![\w/.-])(?:i|my|me|mine|myself)(?![\w/-]|\.\w)/i.test(text);
