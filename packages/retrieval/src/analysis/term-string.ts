import { piecesOf, readToken, type Token } from "./analyse.js";

/*
 * What the index keeps of an entry: ` term term ? term . | extra `. The terms stand in order, each
 * sentence ends in a mark, and after the bar come the terms that it is found by and does not say.
 * It is searched as it is, so ranking parses nothing.
 */

const MARKS: Readonly<Record<string, string>> = {
  ".": ".",
  "!": ".",
  "\n": ".",
  "。": ".",
  "！": ".",
  "?": "?",
  "？": "?",
};
const MAX_REMEMBERED = 100_000;

/** Most tokens recur, so it remembers what it made of each. */
export function createTermWriter() {
  const known = new Map<string, Token>();
  function tokenOf(piece: string): Token {
    const token = known.get(piece);
    if (token) return token;
    if (known.size === MAX_REMEMBERED) known.clear();
    const read = readToken(piece);
    known.set(piece, read);
    return read;
  }

  return (text: string, context = "") => {
    const said: string[] = [];
    const extras: string[] = [];
    let length = 0;
    for (const piece of piecesOf(text)) {
      const mark = piece.length === 1 ? MARKS[piece] : undefined;
      if (mark) {
        if (said.length > 0 && !MARKS[said.at(-1) ?? ""]) said.push(mark);
        continue;
      }
      const { terms, whole, humps } = tokenOf(piece);
      length += terms.length;
      for (const term of terms) said.push(term);
      if (whole) extras.push(whole);
      for (const hump of humps) extras.push(hump);
    }
    for (const { terms, whole, humps } of piecesOf(context).map(tokenOf))
      extras.push(...terms, ...humps, ...(whole ? [whole] : []));
    return {
      length,
      terms: length + extras.length > 0 ? ` ${said.concat("|", extras).join(" ")} ` : "",
    };
  };
}

export function distinctTermsIn(terms: string): Set<string> {
  const distinct = new Set(terms.split(" "));
  for (const mark of ["", ".", "?", "|"]) distinct.delete(mark);
  return distinct;
}

/** How often a term is stated, and how often it is in a question. */
export function occurrences(terms: string, term: string): { stated: number; asked: number } {
  const found = { stated: 0, asked: 0 };
  const sought = ` ${term} `;
  let question = 0;
  // More than a few make no difference to a score.
  for (
    let at = terms.indexOf(sought);
    at !== -1 && found.stated + found.asked < 20;
    at = terms.indexOf(sought, at + 1)
  ) {
    if (question !== -1 && question <= at) question = terms.indexOf(" ? ", at);
    const isAsked = question !== -1 && !terms.slice(at, question).includes(" . ");
    found[isAsked ? "asked" : "stated"] += 1;
  }
  return found;
}

export const hasPhrase = (terms: string, phrase: readonly string[]) =>
  terms.includes(` ${phrase.join(" ")} `);

export const endsInQuestion = (terms: string) => terms.includes(" ? | ");
