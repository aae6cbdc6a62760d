import { findThroughEscapes } from "./escapes.js";

/** Stands for each character that was redacted, so that offsets and line numbers stay true. */
export const BLOCK = "█";

export interface MaskSpan {
  readonly start: number;
  readonly end: number;
}

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
const WORD = new RegExp(String.raw`[${UNSPACED}]|(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}])+`, "gu");

export function splitWords(text: string) {
  // Every stored text is split, and most are plain ASCII, which is several times quicker.
  const isAscii = !/\P{ASCII}/u.test(text);
  const words = isAscii ? text.toLowerCase().matchAll(/[a-z\d]+/g) : text.matchAll(WORD);
  return Array.from(words, ({ 0: word, index: start }) => {
    return {
      word: isAscii ? word : word.normalize("NFKC").toLowerCase(),
      start,
      end: start + word.length,
    };
  });
}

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
    for (const { word } of splitWords(phrase)) {
      const next = branch.next.get(word) ?? { next: new Map() };
      branch.next.set(word, next);
      branch = next;
    }
    branch.values ??= [];
    branch.values.push(value);
  }

  const match = (text: string) => {
    const words = root.next.size > 0 ? splitWords(text) : [];
    const matches: PhraseMatch<Value>[] = [];
    for (const [from, { word, start }] of words.entries()) {
      let branch = root.next.get(word);
      for (let at = from; branch; branch = branch.next.get(words[++at]?.word ?? "")) {
        if (branch.values)
          matches.push({ start, end: words[at]?.end ?? start, values: branch.values });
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
