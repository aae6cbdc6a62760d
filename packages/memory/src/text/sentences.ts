import { extractContentTerms } from "@keelson/retrieval";

export interface Sentence {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

const BREAK = /\n|(?<=[.!?]["')\]]?)\s|(?<=[。！？])/g;

/**
 * Splits a text into sentences, with their offsets. A line break also ends a sentence, so each item
 * of a list is its own.
 */
export function splitSentences(text: string): Sentence[] {
  const ends = [...text.matchAll(BREAK)].map(({ index }) => index).concat(text.length);
  return ends.flatMap((to, at) => {
    const piece = text.slice(ends[at - 1] ?? 0, to).trimStart();
    const start = to - piece.length;
    const trimmed = piece.trimEnd();
    return trimmed ? [{ start, end: start + trimmed.length, text: trimmed }] : [];
  });
}

export const isQuestion = (sentence: string) => /[?？]\W{0,3}$/.test(sentence);

export const hasWords = (text: string) => /[\p{L}\p{N}]/u.test(text);

/** Equal for two statements that differ only in case, spacing or a final full stop. */
export const normaliseText = (text: string) =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/\s+/g, " ")
    .trim()
    .replace(/[.!。]$/, "");

/**
 * Returns the share of `terms` that a text contains, from 0 to 1. The terms must be stemmed as the
 * index stems them.
 */
export function measureCoverage(terms: readonly string[], text: string): number {
  const present = new Set(extractContentTerms(text));
  return terms.filter((term) => present.has(term)).length / Math.max(terms.length, 1);
}

/** The first of the sentences that have the most of a statement's terms. */
export function findClosestSentence(statement: string, text: string) {
  const terms = extractContentTerms(statement);
  let best: (Sentence & { coverage: number }) | undefined;
  for (const sentence of splitSentences(text)) {
    const share = measureCoverage(terms, sentence.text);
    if (share > (best?.coverage ?? 0)) best = { ...sentence, coverage: share };
  }
  return best;
}

/**
 * Shortens a text to one line of at most `length` characters. Given a query, the line starts at the
 * sentence that best matches it.
 */
export function clipText(text: string, length: number, query = ""): string {
  const from = text.length > length && query ? (findClosestSentence(query, text)?.start ?? 0) : 0;
  const line = (from > 0 ? "… " : "") + text.slice(from).replace(/\s+/g, " ").trim();
  if (line.length <= length) return line;
  return `${line.slice(0, length - 1).replace(/ \S{0,20}$|[\ud800-\udbff]$/, "")}…`;
}
