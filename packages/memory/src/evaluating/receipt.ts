import { defineEvent } from "@keelson/core-contracts";
import { z } from "zod";

const Percent = z.number().describe("From 0 to 100.");

/** What an evaluation measured, and how. It holds none of the questions. */
export const RecallMeasurement = z.strictObject({
  file: z.string(),
  limit: z.int(),
  embedder: z.string().nullable(),
  reranker: z.string().nullable(),
  ignoring: z.array(z.string()),
  questions: z.int(),
  recall: Percent.describe(
    "The mean share of a question's evidence among its results, in percent.",
  ),
  byKind: z.record(z.string(), z.strictObject({ questions: z.int(), recall: Percent })),
  characters: z.int().describe("The mean length of a question's results."),
  medianMs: z.number(),
  p95Ms: z.number(),
  skipped: z.array(z.string()).describe("Why a configured stage did not run."),
});
export type RecallMeasurement = z.infer<typeof RecallMeasurement>;

export const RecallEvaluated = defineEvent({
  type: "recall.evaluated",
  summary: "Recall was measured on a file of cases. This is the receipt.",
  producers: ["memory"],
  consumers: ["memory"],
  payload: RecallMeasurement,
});

export interface CaseScore {
  readonly kind?: string;
  /** The share of the question's evidence that was found, from 0 to 1. */
  readonly share: number;
  readonly characters: number;
  readonly ms: number;
}

const computeMean = (values: readonly number[]) =>
  values.reduce((sum, value) => sum + value, 0) / values.length;
const roundToTenths = (value: number) => Math.round(value * 10) / 10;

export function summariseScores(answers: readonly CaseScore[]) {
  const scored = (own: readonly CaseScore[]) => ({
    questions: own.length,
    recall: roundToTenths(100 * computeMean(own.map(({ share }) => share))),
  });
  const kinds = [...new Set(answers.flatMap(({ kind }) => kind ?? []))].sort();
  const times = answers.map(({ ms }) => ms).sort((a, b) => a - b);
  const at = (share: number) => roundToTenths(times[Math.floor(share * times.length)] ?? 0);
  return {
    ...scored(answers),
    byKind: Object.fromEntries(
      kinds.map((kind) => [kind, scored(answers.filter((answer) => answer.kind === kind))]),
    ),
    characters: Math.round(computeMean(answers.map(({ characters }) => characters))),
    medianMs: at(0.5),
    p95Ms: at(0.95),
  };
}
