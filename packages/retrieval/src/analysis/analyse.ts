import { stemmer } from "stemmer";
import { STOP_WORDS } from "./stop-words.js";

const UNSPACED = ["Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar"]
  .map((script) => `\\p{Script_Extensions=${script}}`)
  .join("");
const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu;
const UNSPACED_RUN = new RegExp(`([${UNSPACED}]+)`, "u");
const NOT_ASCII = /\P{ASCII}/u;
const MAX_TERM_LENGTH = 64;

/** The terms of a text, in order. Both databases index exactly these. */
export function analyse(text: string): string[] {
  return wordsOf(text).map(stem);
}

/** The distinct terms that carry a text's meaning. Stop words count only if there is nothing else. */
export function contentTerms(text: string): string[] {
  const all = wordsOf(text);
  const telling = all.filter((word) => !STOP_WORDS.has(word));
  return [...new Set((telling.length > 0 ? telling : all).map(stem))];
}

/** A text's words, without case or Latin accents, and not yet stemmed. */
export function wordsOf(text: string): string[] {
  if (!NOT_ASCII.test(text)) return text.toLowerCase().match(WORD) ?? [];
  const folded = text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/(?<=\p{Script=Latin})\p{M}+/gu, "")
    .normalize("NFC");
  return (folded.match(WORD) ?? []).flatMap((word) =>
    word.split(UNSPACED_RUN).flatMap((run, index) => (index % 2 ? pairs(run) : run || [])),
  );
}

/** Scripts without spaces are indexed as overlapping pairs of characters. */
function pairs(run: string): string[] {
  const characters = [...run];
  if (characters.length === 1) return characters;
  return characters.slice(1).map((character, index) => characters[index] + character);
}

function stem(word: string): string {
  if (word.length > MAX_TERM_LENGTH) return [...word].slice(0, MAX_TERM_LENGTH).join("");
  return /^[a-z]+$/.test(word) ? stemmer(word) : word;
}
