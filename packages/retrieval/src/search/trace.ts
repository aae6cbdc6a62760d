import { z } from "zod";
import type { Hit } from "../entry.js";

const StageSummary = z.object({
  stage: z.string(),
  status: z.enum(["ran", "skipped"]),
  count: z.int().optional().describe("How many entries the stage passed on."),
  note: z.string().optional().describe("Why it was skipped, or what it left out."),
});

/** What a search did, stage by stage. A trace describes only entries that the caller may see. */
export const SearchTrace = z.object({
  id: z.string().optional().describe("Where each stage's candidates and scores are kept."),
  terms: z.array(z.string()).describe("The query's terms that were found, as they are indexed."),
  unmatched: z.array(z.string()).optional().describe("Its words that no candidate has."),
  corrected: z
    .record(z.string(), z.string())
    .optional()
    .describe("Its words that were taken for slips, and the terms used."),
  periods: z.array(z.object({ text: z.string(), from: z.string(), to: z.string() })).optional(),
  stages: z.array(StageSummary),
});
export type SearchTrace = z.infer<typeof SearchTrace>;

/** One stage of a search, with its best candidates if it ran. */
export interface SearchStage extends z.infer<typeof StageSummary> {
  readonly candidates?: readonly Hit[];
}

const MAX_CANDIDATES = 20;

/** Builds the trace of a stage that ran, such as a reranker's, from the hits that it passed on. */
export function describeStage(name: string, passed: readonly Hit[], note?: string): SearchStage {
  const candidates = passed
    .slice(0, MAX_CANDIDATES)
    .map(({ id, version, start, end, time, score }) => {
      return { id, version, start, end, time, score: Math.round(score * 1000) / 1000 };
    });
  return { stage: name, status: "ran", count: passed.length, ...(note && { note }), candidates };
}
