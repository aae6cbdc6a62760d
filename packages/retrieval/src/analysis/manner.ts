/**
 * Bit flags for a message's style. The cues are English, so they favour no message in another
 * language over another.
 */
export const MANNER = {
  /** The message says when something happened. */
  dated: 1,
  /** The message is more about the listener than the speaker, as a reaction or advice is. */
  addressing: 2,
  /** The message contains a name, a number or a quotation. */
  specific: 4,
} as const;

const TIME =
  /\b(?:yesterday|today|tonight|tomorrow|ago|last|next|recently|since|week|weekend|month|year|(?:mon|tues|wednes|thurs|fri|satur|sun)day|january|february|march|april|june|july|august|september|october|november|december|(?:19|20)\d\d)s?\b/i;
const PERSON = /\b(?:(your?)|i|me|my|we|our)\b/gi;
/** A name that ends its clause, as in "thanks Kit!", only greets someone. */
const DETAIL = /[a-z] [A-Z][a-z]+(?![!?,\w])|\d|"/;

export function detectManner(text: string): number {
  let towardsListener = 0;
  for (const [, you] of text.slice(0, 2000).matchAll(PERSON)) towardsListener += you ? 1 : -1;
  return (
    (TIME.test(text) ? MANNER.dated : 0) |
    (towardsListener > 0 ? MANNER.addressing : 0) |
    (DETAIL.test(text) ? MANNER.specific : 0)
  );
}
