import { Instant, localInstant, ProjectField, prose } from "@keelson/core-contracts";
import type { Found, Trace } from "@keelson/retrieval";
import { z } from "zod";
import type { Reading } from "../deps.js";
import { search } from "../indexing/find.js";
import { Filters, facetsFor } from "./filters.js";
import { readHits } from "./read-hits.js";

export const Question = z.strictObject({
  query: prose(10_000).describe("The question, in plain words."),
  project: ProjectField,
  limit: z.int().min(1).max(100).default(10).describe("The most results to return."),
  now: Instant.optional().describe("The ISO time of asking. It never filters."),
  asOf: localInstant("end").optional().describe("Answer with what held on this ISO date."),
  ...Filters.shape,
});
export type Question = z.output<typeof Question>;

/** Where the best answers are. It holds no stored text, so it can be journaled. */
export async function locate(
  from: Reading,
  question: Question,
  without?: string[],
): Promise<Found> {
  const { query, project, limit, now, asOf } = question;
  const holding = { begunBy: asOf, openAt: asOf ?? from.now() };
  const request = { query, project, limit, facets: facetsFor(question), without, ...holding };
  const { hits, trace } = await search(from, request);

  const stages = [...trace.stages, skipped("vectors", "There is no embedding engine.")];
  if (now !== undefined) stages.push(skipped("dates", "Dates in a query are matched as words."));
  return { hits, trace: { ...trace, stages } };
}

export async function recall(from: Reading, question: Question, without?: string[]) {
  const { hits, trace } = await locate(from, question, without);
  return { results: await readHits(from, hits, { query: question.query }), trace };
}

function skipped(stage: string, note: string): Trace["stages"][number] {
  return { stage, status: "skipped", note };
}
