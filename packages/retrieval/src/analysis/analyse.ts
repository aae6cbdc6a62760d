import { stemmer } from "stemmer";
import { BASE_FORMS } from "./irregular-forms.js";
import { STOP_WORDS } from "./stop-words.js";
import { wordsOf } from "./words.js";

/** A word, or words that code joins with dots and underscores. */
export interface Token {
  readonly words: readonly string[];
  /** One for each word. */
  readonly terms: readonly string[];
  /** `a.ts` or `max_size` as one term, which is rarer than its words. Of a long hash, its short form. */
  readonly whole: string | undefined;
  /** The words inside `getUserName`. */
  readonly humps: readonly string[];
}

const WORD = String.raw`[\p{L}\p{N}][\p{L}\p{N}\p{M}\u00ad\u200c\u200d]*`;
const SYMBOLIC = String.raw`(?:[A-Za-z]{1,8}\+\+|[A-Za-z]#)(?![A-Za-z_+#])`;
const PIECE = new RegExp(
  String.raw`${SYMBOLIC}|${WORD}(?:[._]+${WORD}){0,8}|\p{Extended_Pictographic}|[.!?\n。！？]`,
  "gu",
);
const HUMP = /(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/;
const HASH = /^(?=[0-9a-f]{8,64}$)(?=.*\d)(?=.*[a-f]).{7}/;
/** Russian's commonest case endings, and the Arabic article. */
const AFFIX = /(?<=\p{sc=Cyrillic}{4})(?:[ая]ми|[ое][вйм]|[ая]х|[аяоеыиуюь])$|^ال(?=.{3})/u;
const MAX_TERM_LENGTH = 64;

/** A text's tokens as they are written, and the marks that end its sentences. */
export const piecesOf = (text: string): string[] =>
  // In a script with no spaces, the C of C++ would be taken for the end of the word before it.
  (text.includes("++") || text.includes("#")
    ? text.replace(/(\P{ASCII})(?=[A-Za-z](?:\+\+|#))/gu, "$1 ")
    : text
  ).match(PIECE) ?? [];

const wordsIn = (piece: string) =>
  /[+#]$|^\p{Extended_Pictographic}$/u.test(piece) ? [piece.toLowerCase()] : wordsOf(piece);

export function readToken(piece: string): Token {
  const plain = wordsIn(piece);
  const isJoined = plain.length > 1 && piece.length <= MAX_TERM_LENGTH && /^[\w.]+$/.test(piece);
  const humps = piece.length <= MAX_TERM_LENGTH ? piece.split(HUMP).flatMap(wordsOf) : [];
  return {
    words: plain,
    terms: plain.map(stem),
    whole: isJoined ? piece.toLowerCase() : HASH.exec(piece)?.[0],
    humps:
      humps.length > plain.length && /^[\w.]+$/.test(piece)
        ? humps.filter((word) => !plain.includes(word)).map(stem)
        : [],
  };
}

export function stem(word: string): string {
  if (word.length > MAX_TERM_LENGTH) return [...word].slice(0, MAX_TERM_LENGTH).join("");
  return /^[a-z]+$/.test(word) ? stemmer(BASE_FORMS.get(word) ?? word) : word.replace(AFFIX, "");
}

/** The terms of a text, in order. */
export const analyse = (text: string): string[] => piecesOf(text).flatMap(wordsIn).map(stem);

/** The distinct terms that carry a text's meaning. Stop words count only if there is nothing else. */
export function contentTerms(text: string): string[] {
  const all = piecesOf(text).flatMap(wordsIn);
  const telling = all.filter((word) => !STOP_WORDS.has(word));
  return [...new Set((telling.length > 0 ? telling : all).map(stem))];
}
