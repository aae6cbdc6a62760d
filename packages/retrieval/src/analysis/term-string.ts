import { readToken, splitPieces } from "./analyse.js";

/*
 * The index stores each entry as a term string: ` term term ? term . | extra `. The terms are in
 * order, and each sentence ends in a mark. After the bar come the terms that find the entry but are
 * not in its text, such as its headings. Ranking searches this string directly, without parsing it.
 */

const MARKS: ReadonlyMap<string, string> = new Map([
  ...[..."?？"].map((piece) => [piece, "? "] as const),
  ...[...".!\n。！"].map((piece) => [piece, ". "] as const),
]);

const MAX_CACHED = 200_000;
/** A longer piece, such as a clause in an unspaced script, does not recur, and would only fill memory. */
const MAX_CACHED_LENGTH = 64;

/** V8 copies a shorter substring by itself. */
const MIN_SLICE_LENGTH = 13;

/** A piece of text, ready to be written: each term is followed by a space. */
interface EncodedPiece {
  readonly said: string;
  readonly extras: string;
  /** The number of terms, which is 0 for a sentence mark. */
  readonly length: number;
  /** The number of the last entry that contained this piece. */
  lastEntry: number;
}

function encodePiece(piece: string): EncodedPiece {
  const { terms, whole, camelCaseParts } = readToken(piece);
  const spaced = (all: readonly string[]) => all.map((term) => `${term} `).join("");
  const said = MARKS.get(piece) ?? spaced(terms);
  return {
    said,
    extras: spaced([...(whole ? [whole] : []), ...camelCaseParts]),
    length: terms.length,
    lastEntry: 0,
  };
}

/** Encodes an entry's text, and the `context` that it is also found by. */
export type TermWriter = (
  text: string,
  context?: string,
) => {
  /** The number of terms in the text. */
  readonly length: number;
  readonly terms: string;
  /** Each of the terms at least once, joined by spaces. */
  readonly postings: string;
};

/**
 * An import spends much of its time here. Most pieces of text recur, so their encodings are cached.
 */
export function createTermWriter(): TermWriter {
  const known = new Map<string, EncodedPiece>();
  function encodeCached(piece: string): EncodedPiece {
    if (piece.length > MAX_CACHED_LENGTH) return encodePiece(piece);
    const remembered = known.get(piece);
    if (remembered) return remembered;
    if (known.size === MAX_CACHED) known.clear();
    // The key is copied, because a substring would keep the whole text in memory.
    const copy = piece.length < MIN_SLICE_LENGTH ? piece : structuredClone(piece);
    const own = encodePiece(copy);
    known.set(copy, own);
    return own;
  }
  let entry = 0;

  return (text: string, context = "") => {
    entry += 1;
    const said = [" "];
    const distinct: string[] = [];
    let [extras, length, isEnded] = ["", 0, true];
    for (const piece of splitPieces(text)) {
      const own = encodeCached(piece);
      if (own.length > 0 || !isEnded) said.push(own.said);
      isEnded = own.length === 0;
      length += own.length;
      if (own.lastEntry === entry || isEnded) continue;
      own.lastEntry = entry;
      if (own.extras) extras += own.extras;
      distinct.push(own.said);
    }
    for (const own of splitPieces(context).map(encodeCached))
      if (own.length > 0) extras += own.said + own.extras;
    return {
      length,
      terms: length > 0 || extras ? `${said.join("")}| ${extras}` : "",
      postings: (distinct.join("") + extras).trimEnd(),
    };
  };
}

export function listDistinctTerms(terms: string): string {
  const distinct = new Set(terms.split(" "));
  for (const mark of ["", ".", "?", "|"]) distinct.delete(mark);
  return [...distinct].join(" ");
}

/** Counts a term's occurrences in a term string, in statements and in questions separately. */
export function countOccurrences(terms: string, term: string): { stated: number; asked: number } {
  const found = { stated: 0, asked: 0 };
  // Without a leading space, `indexOf` skips ahead by the term's first letter, which is far rarer
  // than a space.
  const sought = `${term} `;
  let question = 0;
  // Counting stops at 20, because further occurrences hardly change a score.
  for (
    let at = terms.indexOf(sought);
    at !== -1 && found.stated + found.asked < 20;
    at = terms.indexOf(sought, at + 1)
  ) {
    if (terms[at - 1] !== " ") continue;
    if (question !== -1 && question <= at) question = terms.indexOf("?", at);
    const isAsked = question !== -1 && !terms.slice(at, question).includes(". ");
    found[isAsked ? "asked" : "stated"] += 1;
  }
  return found;
}

export function hasPhrase(terms: string, phrase: readonly string[]): boolean {
  const sought = `${phrase.join(" ")} `;
  // As above, searching without the leading space is far quicker, and nearly always finds nothing.
  return terms.includes(sought) && terms.includes(` ${sought}`);
}

export const isQuestion = (terms: string) => terms.endsWith(" ? ", Math.max(terms.indexOf("|"), 0));
