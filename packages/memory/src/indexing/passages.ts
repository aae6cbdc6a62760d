export interface Passage {
  readonly start: number;
  readonly end: number;
  /** The Markdown headings above the passage, outermost first. */
  readonly headings: readonly string[];
}

const MAX_LENGTH = 1200;
const HEADING = /^ {0,3}(#{1,6})[ \t]+(?=\S)/;
const FENCE = /^[ \t]*(`{3,}|~{3,})/;
/** Where to cut a long section, best first. */
const BREAKS = ["\n\n", "\n", ". ", "。", " "];

/** Cuts text at its headings, and long sections at the best break that keeps a passage short. */
export function splitPassages(text: string): Passage[] {
  return splitSections(text).flatMap((section) => [...cutSection(text, section)]);
}

function splitSections(text: string): Passage[] {
  const sections: Passage[] = [];
  let trail: { level: number; title: string }[] = [];
  let start = 0;
  let hasBody = false;
  let fence: string | undefined;
  const close = (end: number) => {
    sections.push({ start, end, headings: trail.map(({ title }) => title) });
    start = end;
    hasBody = false;
  };

  let next = 0;
  for (const line of text.split("\n")) {
    const index = next;
    next += line.length + 1;
    // In a process that has run for long, a pattern can overflow V8's stack on a line of megabytes.
    const opening = line.slice(0, MAX_LENGTH);
    const marks = FENCE.exec(opening)?.[1];
    const heading = fence === undefined ? HEADING.exec(opening) : null;
    if (marks && fence === undefined) fence = marks;
    else if (fence && marks?.startsWith(fence) && line.trim() === marks) fence = undefined;

    if (!heading) {
      hasBody ||= line.trim() !== "";
      continue;
    }
    // A heading with no text under it becomes the start of the next passage.
    if (hasBody) close(index);
    const level = heading[1]?.length ?? 1;
    const title = line.slice(heading[0].length, 200).trim();
    trail = [...trail.filter((outer) => outer.level < level), { level, title }];
  }
  close(text.length);
  return sections;
}

function* cutSection(text: string, { start, end, headings }: Passage): Generator<Passage> {
  for (let from = start; from < end; ) {
    const to =
      end - from <= MAX_LENGTH ? end : from + findBreak(text.slice(from, from + MAX_LENGTH));
    const piece = text.slice(from, to);
    const length = piece.trim().length;
    const first = from + piece.length - piece.trimStart().length;
    if (length > 0) yield { start: first, end: first + length, headings };
    from = to;
  }
}

function findBreak(window: string): number {
  for (const mark of BREAKS) {
    const at = window.lastIndexOf(mark);
    if (at > window.length / 4) return at + mark.length;
  }
  const splitsAPair = /[\ud800-\udbff]$/.test(window);
  return window.length - Number(splitsAPair);
}
