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
  /** Maps each word's start and end offsets in the skeleton to its offsets in the text. */
  edges?: { starts: Map<number, number>; ends: Map<number, number> };
}

/** A text is indexed by prefixes of these lengths from the start of each word, and by short words. */
const KEY_LENGTHS = [18, 10, 6];
const SHORT = 6;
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
    entry.edges ??= mapWordEdges(item.text);
    const [start, end] = [entry.edges.starts.get(at), entry.edges.ends.get(at + wanted.length)];
    if (start === undefined || end === undefined) continue;
    // A short value has to start with the same word, or 1.3 would be a mention of 13.
    if (toIndexKey(item.text.slice(start, end), wanted) === toIndexKey(value, wanted))
      yield { item, start, end };
  }
}

function mapWordEdges(text: string) {
  const edges = { starts: new Map<number, number>(), ends: new Map<number, number>() };
  let at = 0;
  for (const { folded, start, end } of splitWords(text)) {
    edges.starts.set(at, start);
    at += folded.length;
    edges.ends.set(at, end);
  }
  return edges;
}
