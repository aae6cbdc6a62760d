/* No cut falls between the two halves of a character such as an emoji. */

const splits = (text: string, at: number) => (text.codePointAt(at - 1) ?? 0) > 0xffff;

/** A text's start, of at most this length. */
export const cutTo = (text: string, length: number) =>
  text.slice(0, splits(text, length) ? length - 1 : length);

/** A page of about this length, and where the next one starts, if there is one. */
export function pageOf(text: string, offset: number, length: number) {
  const edge = (at: number) => (splits(text, at) ? at + 1 : at);
  const start = edge(offset);
  const end = edge(start + length);
  return { page: text.slice(start, end), next: end < text.length ? end : undefined };
}
