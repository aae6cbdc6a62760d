import { findThroughEscapes } from "./escapes.js";

/** Stands for each character that was redacted, so that offsets and line numbers stay true. */
export const BLOCK = "█";

export interface MaskSpan {
  readonly start: number;
  readonly end: number;
}

/** Scripts in which each character counts as a word. Korean has spaces, but joins its particles to any name or number. */
const UNSPACED = ["Han", "Hiragana", "Katakana", "Thai", "Lao", "Khmer", "Myanmar", "Hangul"]
  .map((script) => String.raw`\p{sc=${script}}`)
  .join("");
/** What follows the first code point of a decomposed character: marks, or the rest of a Korean syllable. */
const COMBINING = String.raw`\p{M}\u1160-\u11ff`;
/** The first choice in the group only makes plain words quicker to find. */
const WORD = new RegExp(
  String.raw`(?:[a-zA-Z\d]+|(?![${UNSPACED}])[\p{L}\p{N}\p{M}])+|[${UNSPACED}][${COMBINING}]*`,
  "gu",
);

/** Going through upper case makes `ß` equal `ss`, and the Turkish `ı` and `İ` equal `i`. */
const normaliseWord = (word: string) =>
  /\P{ASCII}/u.test(word)
    ? word.normalize("NFKC").toLowerCase().toUpperCase().replaceAll("I\u0307", "I").toLowerCase()
    : word.toLowerCase();

/** A Korean word may have a particle after it, but nothing before it: 지훈 is in 지훈은, and not in 박지훈. */
const startsInsideWord = (text: string, start: number) =>
  start > 0 && /^\p{sc=Hangul}{2}/u.test(text.slice(start - 1, start + 1));

/** Lists a text's words, in lower case. */
export const listWords = (text: string): string[] => (text.match(WORD) ?? []).map(normaliseWord);

/** Says where each of `listWords` stands. */
export const locateWords = (text: string): MaskSpan[] =>
  Array.from(text.matchAll(WORD), ({ 0: word, index: start }) => ({
    start,
    end: start + word.length,
  }));

interface TrieNode<Value> {
  readonly next: Map<string, TrieNode<Value>>;
  /** The values of the phrases that end here. */
  values?: Value[];
}

/** Where a phrase stands in a text, with every value that was given for that phrase. */
export interface PhraseMatch<Value> extends MaskSpan {
  readonly values: readonly Value[];
}

/** Finds any of many phrases by their words, whatever the case, spacing and punctuation. */
export interface PhraseMatcher<Value> {
  add(phrase: string, value: Value): void;
  match(text: string): PhraseMatch<Value>[];
}

export function createPhraseMatcher<Value>(): PhraseMatcher<Value> {
  const root: TrieNode<Value> = { next: new Map() };
  function add(phrase: string, value: Value) {
    let branch = root;
    for (const word of listWords(phrase)) {
      const next = branch.next.get(word) ?? { next: new Map() };
      branch.next.set(word, next);
      branch = next;
    }
    branch.values ??= [];
    branch.values.push(value);
  }

  const match = (text: string) => {
    const words = listWords(text);
    const matches: PhraseMatch<Value>[] = [];
    let places: MaskSpan[] | undefined;
    for (let first = 0; first < words.length; first += 1) {
      let branch = root.next.get(words[first] ?? "");
      for (let last = first; branch; branch = branch.next.get(words[++last] ?? "")) {
        if (!branch.values) continue;
        places ??= locateWords(text);
        const [start = 0, end = 0] = [places[first]?.start, places[last]?.end];
        if (!startsInsideWord(text, start)) matches.push({ start, end, values: branch.values });
      }
    }
    return matches;
  };
  return { add, match: (text) => (root.next.size > 0 ? findThroughEscapes(text, match) : []) };
}

export function createPhraseFinder(phrases: readonly string[]): (text: string) => MaskSpan[] {
  const { add, match } = createPhraseMatcher<string>();
  for (const phrase of phrases) add(phrase, phrase);
  return match;
}

/**
 * Finds words as `createPhraseFinder` does. From six characters it also finds them inside longer
 * words, because a user may give only part of a secret.
 */
export function createTextFinder(words: string): (text: string) => MaskSpan[] {
  const [findWords, part] = [createPhraseFinder([words]), words.trim()];
  if (part.length < 6) return findWords;
  const pattern = new RegExp(part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "gi");
  const findPart = (text: string) =>
    Array.from(text.matchAll(pattern), ({ index }) => ({ start: index, end: index + part.length }));
  return (text) => [...findWords(text), ...findThroughEscapes(text, findPart)];
}

export function blackOut(text: string, spans: readonly MaskSpan[]): string {
  let masked = "";
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    masked += text.slice(masked.length, start);
    masked += text.slice(masked.length, end).replace(/[^\n]/g, BLOCK);
  }
  return masked + text.slice(masked.length);
}
