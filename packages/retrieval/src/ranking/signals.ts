import { z } from "zod";

/**
 * The signals that ranking uses beyond BM25. A search can switch each off, to measure what it is
 * worth.
 */
export const RankingSignal = z.enum([
  "speakers",
  "neighbours",
  "threads",
  "dates",
  "typos",
  "word_forms",
  "light_words",
  "manner",
  "exact",
]);
export type RankingSignal = z.infer<typeof RankingSignal>;
