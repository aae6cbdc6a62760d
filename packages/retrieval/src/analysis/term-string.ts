import { readToken, splitPieces } from "./analyse.js";

/*
 * What the index keeps of an entry: ` term term ? term . | extra `. The terms stand in order, each
 * sentence ends in a mark, and after the bar come the terms that it is found by and does not say.
 * It is searched as it is, so ranking parses nothing.
 */

const MARKS: ReadonlyMap<string, string> = new Map([
  ...[..."?？"].map((piece) => [piece, "? "] as const),
  ...[...".!\n。！"].map((piece) => [piece, ". "] as const),
]);

const MAX_CACHED = 200_000;
/** A longer piece, such as a clause in an unspaced script, does not recur, and would only fill memory. */
const MAX_CACHED_LENGTH = 64;

/** A piece of text, ready to be written: each term is followed by a space. */
interface EncodedPiece {
  readonly said: string;
  readonly extras: string;
  /** Of terms. A mark has none. */
  readonly length: number;
  /** The last entry that it was in. */
  lastEntry: number;
}

function encodePiece(piece: string): EncodedPiece {
  const { terms, whole, camelCaseParts: humps } = readToken(piece);
  const spaced = (all: readonly string[]) => all.map((term) => `${term} `).join("");
  const said = MARKS.get(piece) ?? spaced(terms);
  return {
    said,
    extras: spaced([...(whole ? [whole] : []), ...humps]),
    length: terms.length,
    lastEntry: 0,
  };
}

/** An import spends much of its time here. Most pieces recur, so it remembers what it made of each. */
export function createTermWriter() {
  const known = new Map<string, EncodedPiece>();
  function encodeCached(piece: string): EncodedPiece {
    if (piece.length > MAX_CACHED_LENGTH) return encodePiece(piece);
    const remembered = known.get(piece);
    if (remembered) return remembered;
    if (known.size === MAX_CACHED) known.clear();
    // A copy, since a slice would keep all of its text in memory.
    const copy = structuredClone(piece);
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
    /** `postings` has each of the terms at least once. */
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

/** How often a term is stated, and how often it is in a question. */
export function countOccurrences(terms: string, term: string): { stated: number; asked: number } {
  const found = { stated: 0, asked: 0 };
  // With no space before it, the search skips ahead by the term's first letter, which is far rarer.
  const sought = `${term} `;
  let question = 0;
  // More than a few make no difference to a score.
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

export const hasPhrase = (terms: string, phrase: readonly string[]) =>
  terms.includes(` ${phrase.join(" ")} `);

export const isQuestion = (terms: string) => terms.includes(" ? | ");
