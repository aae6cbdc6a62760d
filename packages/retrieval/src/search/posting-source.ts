import type { Statistics } from "../query/plan-query.js";
import { readFrequencies, readPostings, readTotals } from "../storage/statistics.js";
import { type SearchView, toFacetTokens } from "./filter.js";
import { readVisibleEntries, type VisibleEntries } from "./visible-entries.js";

/** The counts and postings that one search goes by. */
export interface PostingSource extends Statistics {
  /**
   * Lists the entries that have each token and the filter's facets. Those that have none of
   * the tokens in `beside` may be left out.
   */
  readPostings(
    tokens: readonly string[],
    beside?: readonly string[],
  ): Promise<Map<string, number[]>>;
}

/**
 * A word's rarity shows in scores, in their order and in which typo is corrected. Counted over the whole project, it
 * would tell a caller how often others have used a word in entries that the caller cannot read. With `isVisibleOnly`,
 * the source acts as though the project had no such entries.
 */
export async function openPostingSource(
  view: SearchView,
  isVisibleOnly = false,
): Promise<PostingSource> {
  const visible = isVisibleOnly && (await readVisibleEntries(view));
  return visible ? createVisibleSource(view, visible) : createProjectSource(view);
}

const createProjectSource = ({ reader, filter }: SearchView): PostingSource => ({
  readTotals: () => readTotals(reader, filter.project),
  readFrequencies: (tokens) => readFrequencies(reader, tokens),
  readPostings: (tokens, beside) =>
    readPostings(reader, tokens, [...(beside ? [beside] : []), ...toFacetTokens(filter)]),
});

/** Counting a token reads its postings, so they are kept for finding candidates. */
function createVisibleSource(view: SearchView, visible: VisibleEntries): PostingSource {
  const counted = new Map<string, number[]>();
  return {
    readTotals: async () => visible.totals,
    async readFrequencies(tokens) {
      const counts = new Map<string, number>();
      for (const [token, all] of await readPostings(view.reader, tokens)) {
        const seqs = all.filter(visible.has);
        counted.set(token, seqs);
        if (seqs.length > 0) counts.set(token, seqs.length);
      }
      return counts;
    },
    async readPostings(tokens, beside) {
      if (!view.filter.facets?.length)
        return new Map(tokens.map((token) => [token, counted.get(token) ?? []]));
      const found = await createProjectSource(view).readPostings(tokens, beside);
      return new Map([...found].map(([token, all]) => [token, all.filter(visible.has)]));
    },
  };
}
