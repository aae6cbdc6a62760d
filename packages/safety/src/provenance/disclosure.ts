import { listDecodings } from "./decodings.js";
import { createMentionIndex } from "./mention-index.js";
import type { Seen } from "./seen.js";
import { splitWords, toSkeleton } from "./words.js";

const PHRASE_WORDS = 4;
/** The fewest letters in a distinctive phrase. Short ones, such as "it is on the", occur anywhere. */
const PHRASE_LETTERS = 18;

/**
 * Finds the confidential texts of which an outgoing text repeats a distinctive part. It does not
 * detect a paraphrase.
 */
export function findDisclosures(outgoing: string, confidential: readonly Seen[]): Seen[] {
  if (confidential.length === 0) return [];
  const index = createMentionIndex();
  for (const text of listDecodings(outgoing)) index.add({ text });
  return confidential.filter(({ text }) =>
    listDistinctiveParts(text).some((part) => !index.find(part).next().done),
  );
}

function listDistinctiveParts(text: string): string[] {
  const words = splitWords(text).map(({ folded }) => folded);
  const phrases = words.map((_, at) => words.slice(at, at + PHRASE_WORDS).join(" "));
  const numbers = text.match(/[\p{L}\d-]{0,40}\d(?:[ -]?\d)*[\p{L}\d-]{0,40}/gu) ?? [];
  return [
    text,
    ...phrases.filter((phrase) => toSkeleton(phrase).length >= PHRASE_LETTERS),
    ...numbers.filter(
      (code) =>
        toSkeleton(code).length >= 4 && !/^((19|20)\d\d(-\d\d-\d\d)?|\d+(st|nd|rd|th))$/.test(code),
    ),
  ];
}
