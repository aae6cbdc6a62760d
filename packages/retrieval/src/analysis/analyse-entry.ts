import { sha256 } from "@keelson/core-contracts";
import type { Entry } from "../entry.js";
import { toFacetToken } from "../storage/postings.js";
import { detectManner } from "./manner.js";
import { createTermWriter, type TermWriter } from "./term-string.js";

/** The part of an entry that is analysed. Of its `turn`, it only matters whether it has one. */
export type EntryText = Pick<Entry, "text" | "context"> &
  Partial<Pick<Entry, "project" | "facets">> & { readonly turn?: unknown };

/** Works out what the index keeps of an entry. */
export interface EntryAnalyser {
  analyseText(entry: EntryText): ReturnType<TermWriter> & { manner: number; digest: string };
  tokeniseFacets(entry: EntryText): string[];
}

const MAX_CACHED = 50_000;
/** A longer facet, such as a memory's wording, does not recur. */
const MAX_CACHED_LENGTH = 100;

/**
 * Hashes an entry's text. This is the `digest` by which `vectors.lacking` names the text to embed.
 */
export const digestEntry = ({ text }: Pick<Entry, "text">) => sha256(text).slice(0, 16);

export function createEntryAnalyser(): EntryAnalyser {
  const writeTerms = createTermWriter();
  // Entries that come together have most of their facets in common.
  const tokens = new Map<string, string>();
  return {
    analyseText(entry) {
      const { length, terms, postings } = writeTerms(entry.text, entry.context);
      const manner = entry.turn ? detectManner(entry.text) : 0;
      return { length, terms, postings, manner, digest: digestEntry(entry) };
    },
    tokeniseFacets: ({ project = "", facets = [] }) =>
      facets.map((facet) => {
        const key = `${project}\n${facet}`;
        const known = tokens.get(key);
        if (known) return known;
        const token = toFacetToken(project, facet);
        if (tokens.size === MAX_CACHED) tokens.clear();
        if (key.length <= MAX_CACHED_LENGTH) tokens.set(key, token);
        return token;
      }),
  };
}

/** Analyses these entries now, and returns an analyser that has the results ready. */
export function analyseAhead(
  { analyseText, tokeniseFacets }: EntryAnalyser,
  entries: readonly EntryText[],
): EntryAnalyser {
  const ready = new Map(
    entries.map((entry) => [
      entry.text,
      { entry, analysis: analyseText(entry), tokens: tokeniseFacets(entry) },
    ]),
  );
  return {
    analyseText(entry) {
      const known = ready.get(entry.text);
      const isSame =
        known && known.entry.context === entry.context && !known.entry.turn === !entry.turn;
      return isSame ? known.analysis : analyseText(entry);
    },
    tokeniseFacets(entry) {
      const known = ready.get(entry.text);
      const isSame =
        known && known.entry.project === entry.project && known.entry.facets === entry.facets;
      return isSame ? known.tokens : tokeniseFacets(entry);
    },
  };
}
