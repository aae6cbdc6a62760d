import { z } from "zod";

/** What ranking knows beyond BM25. Each can be switched off, to measure what it is worth. */
export const RankingSignal = z.enum([
  "speakers",
  "neighbours",
  "threads",
  "dates",
  "typos",
  "light_words",
  "manner",
  "exact",
]);
export type RankingSignal = z.infer<typeof RankingSignal>;
