import type { TextRange } from "./tags.js";

/** A shorter prompt, such as "continue", can turn up in anything that the user types. */
const MIN_LENGTH = 12;

/** A prompt is stored without its credentials, but its client sends it with them. */
const REDACTION = /\[redacted [^\]]+ credential\]/;

/** Where a message repeats a scheduled prompt. A client may add to one, but the middle of a sentence is the user's. */
export function findScheduledPrompt(text: string, prompt: string): TextRange | undefined {
  if (prompt.length < MIN_LENGTH && prompt !== text.trim()) return undefined;
  const pieces = prompt.split(REDACTION).filter(Boolean);
  let [start, end] = [-1, 0];
  for (const piece of pieces) {
    const at = text.indexOf(piece, end);
    if (at < 0) return undefined;
    [start, end] = [start < 0 ? at : start, at + piece.length];
  }
  const isMidSentence =
    /\p{L} $/u.test(text.slice(Math.max(start - 2, 0), start)) &&
    /^ \p{L}/u.test(text.slice(end, end + 2));
  return start < 0 || (isMidSentence && pieces[0] === prompt) ? undefined : { start, end };
}
