import { stemmer } from "stemmer";
import { BASE_FORMS } from "./irregular-forms.js";
import { STOP_WORDS } from "./stop-words.js";
import { wordsOf } from "./words.js";

/** A word, or words that code joins with dots and underscores. */
export interface Token {
  readonly words: readonly string[];
  /** One for each word. */
  readonly terms: readonly string[];
  /** `a.ts` or `max_size` as one term, which is rarer than its words. */
  readonly whole: string | undefined;
  /** The words inside `getUserName`. */
  readonly humps: readonly string[];
}

const WORD = String.raw`[\p{L}\p{N}][\p{L}\p{N}\p{M}\u00ad\u200c\u200d]*`;
const SYMBOLIC = String.raw`(?:[A-Za-z]{1,8}\+\+|[A-Za-z]#)(?![\w+#])`;
const PIECE = new RegExp(
  String.raw`${SYMBOLIC}|${WORD}(?:[._]+${WORD}){0,8}|\p{Emoji_Presentation}|[.!?\n。！？]`,
  "gu",
);
const HUMP = /(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/;
const MAX_TERM_LENGTH = 64;

/** A text's tokens as they are written, and the marks that end its sentences. */
export const piecesOf = (text: string): string[] => text.match(PIECE) ?? [];

export function readToken(piece: string): Token {
  const plain = /[+#]$|^\p{Emoji_Presentation}$/u.test(piece)
    ? [piece.toLowerCase()]
    : wordsOf(piece);
  const isJoined = plain.length > 1 && piece.length <= MAX_TERM_LENGTH && /^[\w.]+$/.test(piece);
  const humps = piece.length <= MAX_TERM_LENGTH ? piece.split(HUMP).flatMap(wordsOf) : [];
  return {
    words: plain,
    terms: plain.map(stem),
    whole: isJoined ? piece.toLowerCase() : undefined,
    humps:
      humps.length > plain.length && /^[\w.]+$/.test(piece)
        ? humps.filter((word) => !plain.includes(word)).map(stem)
        : [],
  };
}

export function stem(word: string): string {
  if (word.length > MAX_TERM_LENGTH) return [...word].slice(0, MAX_TERM_LENGTH).join("");
  return /^[a-z]+$/.test(word) ? stemmer(BASE_FORMS.get(word) ?? word) : word;
}

/** The terms of a text, in order. */
export const analyse = (text: string): string[] =>
  piecesOf(text).flatMap((piece) => readToken(piece).terms);

/** The distinct terms that carry a text's meaning. Stop words count only if there is nothing else. */
export function contentTerms(text: string): string[] {
  const all = piecesOf(text).flatMap((piece) => readToken(piece).words);
  const telling = all.filter((word) => !STOP_WORDS.has(word));
  return [...new Set((telling.length > 0 ? telling : all).map(stem))];
}
