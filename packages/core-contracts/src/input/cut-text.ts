/* These functions never cut between the two halves of a surrogate pair, such as an emoji. */

const splitsCharacter = (text: string, at: number) => (text.codePointAt(at - 1) ?? 0) > 0xffff;

/** Cuts a text to at most this length. */
export const cutText = (text: string, length: number) =>
  text.slice(0, splitsCharacter(text, length) ? length - 1 : length);

/** Returns a page of about this length, and the offset of the next page if there is one. */
export function slicePage(text: string, offset: number, length: number) {
  const edge = (at: number) => (splitsCharacter(text, at) ? at + 1 : at);
  const start = edge(offset);
  const end = edge(start + length);
  return { page: text.slice(start, end), next: end < text.length ? end : undefined };
}
