import { findThroughEscapes } from "./escapes.js";

/** Stands for each character that was redacted, so that offsets and line numbers stay true. */
export const BLOCK = "█";

export interface MaskSpan {
  readonly start: number;
  readonly end: number;
}

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
/** The first choice in the group only makes plain words quicker to find. */
const WORD = new RegExp(
  String.raw`(?:[a-zA-Z\d]+|(?![${UNSPACED}])[\p{L}\p{N}\p{M}])+|[${UNSPACED}]`,
  "gu",
);

const normaliseWord = (word: string) =>
  (/\P{ASCII}/u.test(word) ? word.normalize("NFKC") : word).toLowerCase();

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
export function createPhraseMatcher<Value>(
  phrases: Iterable<readonly [phrase: string, value: Value]>,
): (text: string) => PhraseMatch<Value>[] {
  const root: TrieNode<Value> = { next: new Map() };
  for (const [phrase, value] of phrases) {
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
    const words = root.next.size > 0 ? listWords(text) : [];
    const matches: PhraseMatch<Value>[] = [];
    let places: MaskSpan[] | undefined;
    for (let first = 0; first < words.length; first += 1) {
      let branch = root.next.get(words[first] ?? "");
      for (let last = first; branch; branch = branch.next.get(words[++last] ?? "")) {
        if (!branch.values) continue;
        places ??= locateWords(text);
        const [start = 0, end = 0] = [places[first]?.start, places[last]?.end];
        matches.push({ start, end, values: branch.values });
      }
    }
    return matches;
  };
  return (text) => findThroughEscapes(text, match);
}

export const createPhraseFinder = (phrases: readonly string[]): ((text: string) => MaskSpan[]) =>
  createPhraseMatcher(phrases.map((phrase) => [phrase, phrase]));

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
