import { Instant, ProjectName, parse } from "@keelson/core-contracts";
import { z } from "zod";
import { allowBlank, ForeignId, type JsonRecord } from "../importing/format.js";
import { readJsonRecords } from "../importing/read-json-records.js";

const CaseLine = z.object({
  query: z.string().max(10_000),
  /** A single id may be given without a list. An empty list means that nothing should be found. */
  evidence: z.preprocess(
    (given) => (typeof given === "string" || typeof given === "number" ? [given] : given),
    z.array(ForeignId),
  ),
  now: allowBlank(Instant),
  kind: allowBlank(ForeignId),
  project: allowBlank(ProjectName),
});
export type EvaluationCase = z.output<typeof CaseLine> & { readonly place: string };

const Corpus = z.object({
  project: allowBlank(ProjectName),
  messages: z.array(z.looseObject({})).optional(),
  questions: z.array(CaseLine),
});

/**
 * Questions, and the messages to search for their answers. With no messages, the user's own store
 * is searched.
 */
export interface EvaluationSuite {
  readonly cases: readonly EvaluationCase[];
  readonly messages?: readonly JsonRecord[];
}

export async function* readSuites(
  path: string,
  signal?: AbortSignal,
): AsyncGenerator<EvaluationSuite> {
  for await (const { value, place } of readJsonRecords(path, "cases", signal)) {
    if (!("questions" in value)) {
      yield { cases: [{ ...parse(CaseLine, value, place), place }] };
      continue;
    }
    const { project, messages, questions } = parse(Corpus, value, place);
    yield {
      cases: questions.map((question, at) => ({
        ...question,
        project: question.project ?? project,
        place: `${place} (question ${at + 1})`,
      })),
      messages: messages?.map((message, at) => ({
        value: { ...message, project: undefined },
        place: `${place} (message ${at + 1})`,
      })),
    };
  }
}
