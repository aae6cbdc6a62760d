import { stemmer } from "stemmer";
import { BASE_FORMS } from "./irregular-forms.js";
import { STOP_WORDS } from "./stop-words.js";
import { isAscii, splitWords } from "./words.js";

/** A word, or words that code joins with dots and underscores. */
export interface TextToken {
  readonly words: readonly string[];
  /** The stem of each word. */
  readonly terms: readonly string[];
  /**
   * The whole token as one term, such as `a.ts`, which is rarer than its words. For a long hash,
   * its first seven characters.
   */
  readonly whole: string | undefined;
  /** The stems of the words inside a name such as `getUserName`. */
  readonly camelCaseParts: readonly string[];
}

const WORD = String.raw`[\p{L}\p{N}][\p{L}\p{N}\p{M}\u00ad\u200c\u200d]*`;
const SYMBOLIC = String.raw`(?:[A-Za-z]{1,8}\+\+|[A-Za-z]#)(?![A-Za-z_+#])`;
const PIECE = new RegExp(
  String.raw`${SYMBOLIC}|${WORD}(?:[._]+${WORD}){0,8}|\p{Extended_Pictographic}|[.!?\n。！？]`,
  "gu",
);
const ASCII_PIECE = new RegExp(
  String.raw`${SYMBOLIC}|[A-Za-z\d]+(?:[._]+[A-Za-z\d]+){0,8}|[.!?\n]`,
  "g",
);
const CAMEL_CASE_BOUNDARY = /(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/;
const HASH = /^(?=[0-9a-f]{8,64}$)(?=.*\d)(?=.*[a-f]).{7}/;
/** Russian's commonest case endings, and the Arabic article. */
const AFFIX = /(?<=\p{sc=Cyrillic}{4})(?:[ая]ми|[ое][вйм]|[ая]х|[аяоеыиуюь])$|^ال(?=.{3})/u;
const MAX_TERM_LENGTH = 64;

/** Splits a text into its tokens, as they are written, and the marks that end its sentences. */
export function splitPieces(text: string): string[] {
  if (isAscii(text)) return text.match(ASCII_PIECE) ?? [];
  // In a script with no spaces, the C of C++ would be taken for the end of the word before it.
  const spaced =
    text.includes("++") || text.includes("#")
      ? text.replace(/(\P{ASCII})(?=[A-Za-z](?:\+\+|#))/gu, "$1 ")
      : text;
  return spaced.match(PIECE) ?? [];
}

const isPictograph = (piece: string) =>
  !isAscii(piece) && /^\p{Extended_Pictographic}$/u.test(piece);

const splitPiece = (piece: string) =>
  /[+#]$/.test(piece) || isPictograph(piece) ? [piece.toLowerCase()] : splitWords(piece);

/** Most words are plain ones, of which there is nothing to work out but the stem. */
export const isPlainWord = (text: string) => /^[A-Za-z][a-z]{0,30}$/.test(text);

export function readToken(piece: string): TextToken {
  if (isPlainWord(piece)) {
    const word = piece.toLowerCase();
    return { words: [word], terms: [stem(word)], whole: undefined, camelCaseParts: [] };
  }
  const plain = splitPiece(piece);
  const isJoined = plain.length > 1 && piece.length <= MAX_TERM_LENGTH && /^[\w.]+$/.test(piece);
  const camelCaseWords =
    piece.length <= MAX_TERM_LENGTH ? piece.split(CAMEL_CASE_BOUNDARY).flatMap(splitWords) : [];
  return {
    words: plain,
    terms: plain.map(stem),
    whole: isJoined ? piece.toLowerCase() : HASH.exec(piece)?.[0],
    camelCaseParts:
      camelCaseWords.length > plain.length && /^[\w.]+$/.test(piece)
        ? camelCaseWords.filter((word) => !plain.includes(word)).map(stem)
        : [],
  };
}

export function stem(word: string): string {
  if (word.length > MAX_TERM_LENGTH) return [...word].slice(0, MAX_TERM_LENGTH).join("");
  if (/^[a-z]+$/.test(word)) return stemmer(BASE_FORMS.get(word) ?? word);
  return isAscii(word) ? word : word.replace(AFFIX, "");
}

/**
 * Returns a text's terms in order. A term is a word as the index stores it: stemmed, with no case
 * or accents.
 */
export const analyse = (text: string): string[] =>
  isPlainWord(text) ? [stem(text.toLowerCase())] : splitPieces(text).flatMap(splitPiece).map(stem);

/**
 * Returns a text's distinct terms without stop words such as "the". A text of nothing but stop
 * words keeps them.
 */
export function extractContentTerms(text: string): string[] {
  const all = splitPieces(text).flatMap(splitPiece);
  const telling = all.filter((word) => !STOP_WORDS.has(word));
  return [...new Set((telling.length > 0 ? telling : all).map(stem))];
}
