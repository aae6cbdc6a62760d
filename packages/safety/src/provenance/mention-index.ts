import { splitWords, toSkeleton } from "./words.js";

/** Where a text has the letters and digits of a value, from the start of a word to the end of one. */
export interface ValueMention<Item> {
  readonly item: Item;
  readonly start: number;
  readonly end: number;
}

interface Entry<Item> {
  readonly item: Item;
  readonly skeleton: string;
  /** The text's lines that have words. Only a line with a near match is split into them. */
  lines?: Line[];
}

interface Line {
  /** Where it starts and ends in the text, and where it starts in the skeleton. */
  readonly start: number;
  readonly end: number;
  readonly offset: number;
  /** Maps each word's start and end offsets in the skeleton to its offsets in the text. */
  edges?: { starts: Map<number, number>; ends: Map<number, number> };
}

/** A text is indexed by prefixes of these lengths from the start of each word, and by short words. */
const KEY_LENGTHS = [18, 10, 6];
const SHORT = 6;
/** Shorter lines are joined to the next, since each line has a cost of its own. */
const MIN_LINE_LENGTH = 300;
/** Indexing costs about as much as this many scans, and most indexes are searched fewer times. */
const SCANS_BEFORE_FILING = 40;

/**
 * Builds an index that finds a value among texts, however it is spaced or cased. Search time does
 * not grow with the number of texts.
 */
export function createMentionIndex<Item extends { readonly text: string }>() {
  const entries: Entry<Item>[] = [];
  const filed = new Map<string, Entry<Item>[]>();
  let filedCount = 0;
  let searches = 0;

  function indexEntry(entry: Entry<Item>) {
    const under = (key: string) => {
      const others = filed.get(key);
      if (!others) filed.set(key, [entry]);
      else if (others.at(-1) !== entry) others.push(entry);
    };
    let at = 0;
    for (const { folded } of splitWords(entry.item.text)) {
      for (const length of KEY_LENGTHS) under(entry.skeleton.slice(at, at + length));
      at += folded.length;
      if (folded.length < SHORT) under(folded);
    }
  }

  function findCandidates(value: string, skeleton: string): readonly Entry<Item>[] {
    if (++searches <= SCANS_BEFORE_FILING) return entries;
    for (const entry of entries.slice(filedCount)) indexEntry(entry);
    filedCount = entries.length;
    return filed.get(toIndexKey(value, skeleton)) ?? [];
  }

  return {
    add: (item: Item) => void entries.push({ item, skeleton: toSkeleton(item.text) }),

    /** Yields the mentions of a value, from the latest text first. */
    *find(value: string): Generator<ValueMention<Item>> {
      const skeleton = toSkeleton(value);
      if (skeleton === "" || entries.length === 0) return;
      const found = findCandidates(value, skeleton);
      for (let at = found.length - 1; at >= 0; at -= 1) {
        yield* findMentions(found[at] as Entry<Item>, value, skeleton);
      }
    },
  };
}

function toIndexKey(value: string, skeleton: string): string {
  if (skeleton.length < SHORT) return splitWords(value)[0]?.folded ?? "";
  return skeleton.slice(
    0,
    KEY_LENGTHS.find((length) => length <= skeleton.length),
  );
}

function* findMentions<Item extends { text: string }>(
  entry: Entry<Item>,
  value: string,
  wanted: string,
) {
  const { item, skeleton } = entry;
  for (let at = skeleton.indexOf(wanted); at !== -1; at = skeleton.indexOf(wanted, at + 1)) {
    const after = at + wanted.length;
    const start = findEdges(entry, at).starts.get(at);
    const end = findEdges(entry, after - 1).ends.get(after);
    if (start === undefined || end === undefined) continue;
    // A short value has to start with the same word, or 1.3 would be a mention of 13.
    if (toIndexKey(item.text.slice(start, end), wanted) === toIndexKey(value, wanted))
      yield { item, start, end };
  }
}

/** The edges of the words in the line that has this character of the skeleton. */
function findEdges(entry: Entry<{ text: string }>, at: number) {
  entry.lines ??= listLines(entry.item.text);
  const { lines, item } = entry;
  let [low, high] = [0, lines.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if ((lines[middle] as Line).offset <= at) low = middle;
    else high = middle - 1;
  }
  const line = lines[low] as Line;
  line.edges ??= mapWordEdges(item.text, line);
  return line.edges;
}

function listLines(text: string): Line[] {
  const lines: Line[] = [];
  for (let [start, offset] = [0, 0]; start < text.length; ) {
    const found = text.indexOf("\n", start + MIN_LINE_LENGTH);
    const end = found === -1 ? text.length : found;
    const { length } = toSkeleton(text.slice(start, end));
    if (length > 0) lines.push({ start, end, offset });
    [start, offset] = [end, offset + length];
  }
  return lines;
}

function mapWordEdges(text: string, line: Line) {
  const edges = { starts: new Map<number, number>(), ends: new Map<number, number>() };
  let at = line.offset;
  for (const { folded, start, end } of splitWords(text.slice(line.start, line.end))) {
    edges.starts.set(at, line.start + start);
    at += folded.length;
    edges.ends.set(at, line.start + end);
  }
  return edges;
}
