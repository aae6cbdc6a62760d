import { unescape as decodePercents } from "node:querystring";

/** One character, as JSON escapes it or as a URL encodes its UTF-8 bytes. JSON inside JSON doubles each backslash. */
const ESCAPE = /\\{1,8}(?:[nrt]|u[\da-f]{4})|%[\da-f]{2}(?:%[89ab][\da-f]){0,3}/gi;

/** A link inside a link, such as a redirect, is encoded once more. */
const MAX_DECODINGS = 3;

function decodeEscape(written: string): string {
  if (written.startsWith("%")) return decodePercents(written);
  return /u/i.test(written) ? String.fromCharCode(Number.parseInt(written.slice(-4), 16)) : " ";
}

export const decodeEscapes = (text: string) => text.replace(ESCAPE, decodeEscape);

/**
 * Searches a text as it is written, and again with its escapes decoded, as a tool's JSON result or a
 * link needs. Both count, because `\n` separates two words in JSON but starts a word in a Windows
 * path. All offsets are into the text as written.
 */
export function findThroughEscapes<Span extends { start: number; end: number }>(
  text: string,
  find: (text: string) => Span[],
  decodings = MAX_DECODINGS,
): Span[] {
  const decoded = decodings > 0 ? decodeEscapes(text) : text;
  const found = decoded === text ? [] : findThroughEscapes(decoded, find, decodings - 1);
  if (found.length === 0) return find(text);

  const offsets: number[] = [];
  let at = 0;
  for (const { 0: written, index } of text.matchAll(ESCAPE)) {
    while (at < index) offsets.push(at++);
    offsets.push(...Array<number>(decodeEscape(written).length).fill(index));
    at += written.length;
  }
  while (at < text.length) offsets.push(at++);
  const locate = (offset: number) => offsets[offset] ?? text.length;
  return [
    ...find(text),
    ...found.map((span) => ({ ...span, start: locate(span.start), end: locate(span.end) })),
  ];
}
