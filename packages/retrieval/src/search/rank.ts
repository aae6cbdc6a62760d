import { countOf } from "../analysis/term-counts.js";

/** BM25's constants, at their usual values, which FTS5 and Lucene also use. */
const SATURATION = 1.2;
const LENGTH_WEIGHT = 0.75;

export interface Statistics {
  readonly entries: number;
  readonly terms: number;
  /** How many of the project's entries have each query term. */
  readonly frequencies: ReadonlyMap<string, number>;
}

/** BM25 from stored counts. The database scores nothing, so both databases rank alike. */
export function scorerFor({ entries, terms, frequencies }: Statistics) {
  const averageLength = terms / entries;
  const rarities = [...frequencies].map(([term, having]) => {
    return { term, rarity: Math.log(1 + Math.max(entries - having + 0.5, 0.5) / (having + 0.5)) };
  });

  return (entry: { terms: string; term_count: number }): number => {
    const length = 1 - LENGTH_WEIGHT + (LENGTH_WEIGHT * entry.term_count) / averageLength;
    return rarities.reduce((score, { term, rarity }) => {
      const count = countOf(entry.terms, term);
      return score + (rarity * count * (SATURATION + 1)) / (count + SATURATION * length);
    }, 0);
  };
}
