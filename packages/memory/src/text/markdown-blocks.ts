import { stripVTControlCharacters } from "node:util";

/** A list item or a paragraph, on one line and without its marker. */
export interface MarkdownBlock {
  readonly text: string;
  /** Its first and last lines, counted from 1. */
  readonly line: number;
  readonly lastLine: number;
}

export const LINE_BREAK = /\r\n?|\n/;
const MARKER = /^(?:[-*+•]|\d{1,9}[.)])\s+(?:\[[ xX]\]\s+)?/;
const FENCE = /^(?:```+(?=[^`]*$)|~~~+(?=[^~]*$))/;
const CONFLICT_MARKER = /^(?:<{7}|\|{7}|={7}|>{7})(?: |$)/;
/** A heading under which each item is something not to do. */
const FORBIDDING = /^[\W_]*(?:do not|don['’]?ts?|never|avoid|things to avoid)[\W_]*$/i;
/** These could hide words from someone who reads the text in a terminal. Joiners are part of some scripts. */
const INVISIBLE = /(?![\u200c\u200d])[\p{Cc}\p{Cf}]|[\u{e0100}-\u{e01ef}]/gu;

export const toVisibleLine = (text: string) =>
  stripVTControlCharacters(text).replace(/\s+/g, " ").replace(INVISIBLE, "").normalize().trim();

export const hasConflictMarkers = (text: string) => /^<{7} /m.test(text);

/**
 * Reads what a Markdown text states. Headings, code blocks, comments and front matter state nothing. Of a merge
 * conflict both sides are read, and the version that they came from is not.
 */
export function readMarkdownBlocks(markdown: string): MarkdownBlock[] {
  const blocks: { text: string; line: number; lastLine: number }[] = [];
  let isForbidding = false;
  let before = "";
  for (const { raw, line } of listProseLines(markdown)) {
    const shown = toVisibleLine(raw).replace(/^(?:> ?)+/, "");
    const text = shown.replace(MARKER, "");
    const last = blocks.at(-1);
    const isItem = text !== shown;
    if (/^#{1,6} /.test(shown) || FORBIDDING.test(text)) isForbidding = FORBIDDING.test(text);
    else if (!/[\p{L}\p{N}]/u.test(text)) continue;
    else if (!isItem && last?.lastLine === line - 1 && continuesBlock(raw, before))
      Object.assign(last, { text: `${last.text} ${text}`, lastLine: line });
    else {
      isForbidding &&= isItem;
      const isDenied = isForbidding && !/^\W*(?:no|never|do not|don['’]t|avoid)\b/i.test(text);
      blocks.push({ text: isDenied ? `Never: ${text}` : text, line, lastLine: line });
    }
    before = text;
  }
  return blocks;
}

/** A line that someone has appended with no marker is a statement of its own, and a wrapped one is not. */
const continuesBlock = (raw: string, before: string) =>
  /^\s/.test(raw) || (/^\p{Ll}/u.test(raw) && !/[.!?]/.test(before.slice(-1)));

function* listProseLines(markdown: string) {
  let endsSkip: ((line: string) => boolean) | undefined;
  const lines = markdown.split(LINE_BREAK);
  for (const [at, raw] of lines.entries()) {
    const trimmed = raw.trim();
    const [fence] = FENCE.exec(trimmed) ?? [];
    if (endsSkip) endsSkip = endsSkip(trimmed) ? undefined : endsSkip;
    else if (fence) endsSkip = (line) => line.startsWith(fence);
    else if (at === 0 && trimmed === "---" && /^[\w-]+:/.test(lines[1] ?? ""))
      endsSkip = (line) => line === "---";
    else if (trimmed.startsWith("<!--"))
      endsSkip = trimmed.includes("-->") ? undefined : (line) => line.includes("-->");
    else if (raw.startsWith("|||||||")) endsSkip = (line) => line === "=======";
    else if (!CONFLICT_MARKER.test(raw)) yield { raw, line: at + 1 };
  }
}
