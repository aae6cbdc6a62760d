import type { ReadContext } from "../deps.js";
import { loadMemories } from "../model/records.js";
import type { Item } from "../reading/item.js";
import { markOutdated } from "../reading/outdated-marks.js";
import { isPleasantry, removePleasantries } from "../text/pleasantries.js";
import {
  clipText,
  measureCoverage,
  normaliseText,
  type Sentence,
  splitSentences,
} from "../text/sentences.js";
import { isSpoken } from "./format-chat-memory.js";
import { type LocatedItem, sortNewestFirst } from "./profile.js";

/** What the excerpts are for, and what the model has without them. */
interface Need {
  /** The query's terms. */
  readonly terms: readonly string[];
  readonly known: readonly Item[];
  readonly history: readonly string[];
}

const MAX_EXCERPT = 320;
/** Of a longer message, the sentences that best match the query are looked at. */
const MAX_SENTENCES = 30;
/** Each of the latest messages of a history is read this far. Any others are known only whole. */
const RECENT = { messages: 20, characters: 4000 };

/** Equal for two sentences that differ only in case, spacing, commas, final marks and courtesy. */
const toKey = (text: string) =>
  normaliseText(removePleasantries(text) || text).replace(/[,.!]{1,9}(?= |$)/g, "");

/**
 * Cuts each message down to the stretch that is news: no pleasantry, nothing that has been replaced,
 * and nothing that the model has already. Leaves out any match that adds nothing, and keeps the order.
 */
export async function chooseExcerpts(
  from: ReadContext,
  found: readonly LocatedItem[],
  { terms, known, history }: Need,
): Promise<LocatedItem[]> {
  const seen = new Set(known.map(({ text }) => toKey(text)));
  const isNew = (text: string) => !seen.has(toKey(text)) && seen.add(toKey(text));
  const stated = found.filter(({ item }) => !isSpoken(item) && isNew(item.text));
  const whole = new Set(history.map((text) => text.trim()));
  const spoken = found.filter(({ item }) => isSpoken(item) && !whole.has(item.text));
  if (spoken.length === 0) return stated;

  const chosen = new Map(stated.map((one) => [one, one]));
  const learned = await listQuotes(from, [...known, ...stated.map(({ item }) => item)]);
  const recent = history.slice(-RECENT.messages).map((text) => text.slice(0, RECENT.characters));
  for (const text of recent)
    for (const sentence of splitSentences(text)) seen.add(toKey(sentence.text));

  // The memories that were learned from a sentence say all that they quote of it.
  const omitLearned = (text: string) =>
    learned.reduce((rest, quote) => rest.replace(quote, ","), text);
  const isNews = (text: string) => !isPleasantry(omitLearned(text)) && !seen.has(toKey(text));

  // Of what was said twice the later one stays, since something else may have held in between.
  for (const one of sortNewestFirst(spoken)) {
    const sentences = await listCurrentSentences(from, one.item, terms);
    const fresh = sentences.filter(({ text }) => isNews(text));
    const excerpt = cutExcerpt(one, fresh, terms);
    if (!excerpt) continue;
    for (const { text } of splitSentences(excerpt.item.text)) seen.add(toKey(text));
    chosen.set(one, excerpt);
  }
  return found.flatMap((one) => {
    const shown = chosen.get(one);
    return shown && chosen.delete(one) ? shown : [];
  });
}

async function listQuotes(from: ReadContext, items: readonly Item[]): Promise<string[]> {
  const ids = items.flatMap(({ kind, id }) => (kind === "memory" ? id : []));
  return (await loadMemories(from, ids)).flatMap(({ body }) =>
    body.sources.flatMap(({ quote }) => quote ?? []),
  );
}

/** A message's sentences, in order, without those that state what has since been replaced. */
async function listCurrentSentences(from: ReadContext, item: Item, terms: readonly string[]) {
  const all = splitSentences(item.text);
  const sentences =
    all.length <= MAX_SENTENCES
      ? all
      : all
          .map((sentence) => ({ ...sentence, coverage: measureCoverage(terms, sentence.text) }))
          .sort((a, b) => b.coverage - a.coverage)
          .slice(0, MAX_SENTENCES)
          .sort((a, b) => a.start - b.start);
  if (!item.outdated) return sentences;
  const parts: Item[] = sentences.map(({ text }) => ({ ...item, text, outdated: undefined }));
  await markOutdated(from, parts);
  const current = sentences.filter((_, at) => !parts[at]?.outdated);
  return current.length < sentences.length ? current : [];
}

/** The sentence that best matches the query, with as many of its unbroken neighbours as fit. */
function cutExcerpt(
  { hit, item }: LocatedItem,
  sentences: readonly Sentence[],
  terms: readonly string[],
): LocatedItem | undefined {
  const shares = sentences.map(({ text }) => measureCoverage(terms, text));
  const most = Math.max(...shares);
  const at = shares.indexOf(most);
  const best = sentences[at];
  // It was found for words that have been left out.
  if (!best || (most === 0 && measureCoverage(terms, item.text) > 0)) return undefined;

  const isGap = (from: number, to: number) => item.text.slice(from, to).trim() !== "";
  let { start, end } = best;
  for (const next of sentences.slice(at + 1))
    if (!isGap(end, next.start) && next.end - start <= MAX_EXCERPT) end = next.end;
  for (const before of sentences.slice(0, at).reverse())
    if (!isGap(before.end, start) && end - before.start <= MAX_EXCERPT) start = before.start;

  const text = clipText(item.text.slice(start, end), MAX_EXCERPT);
  return { hit: { ...hit, start, end }, item: { ...item, text, outdated: undefined } };
}
