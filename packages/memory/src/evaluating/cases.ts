import { Instant, ProjectName, parse } from "@keelson/core-contracts/internal";
import { z } from "zod";
import { ForeignId, ifGiven, type JsonRecord } from "../importing/format.js";
import { recordsIn } from "../importing/records-in.js";

const Question = z.object({
  query: z.string().max(10_000),
  /** One may be given alone. None means that nothing should be found. */
  evidence: z.preprocess(
    (given) => (typeof given === "string" || typeof given === "number" ? [given] : given),
    z.array(ForeignId),
  ),
  now: ifGiven(Instant),
  kind: ifGiven(ForeignId),
  project: ifGiven(ProjectName),
});
export type Case = z.output<typeof Question> & { readonly place: string };

const Corpus = z.object({
  project: ifGiven(ProjectName),
  messages: z.array(z.looseObject({})).optional(),
  questions: z.array(Question),
});

/** Questions, and the messages to ask them of if that is not the user's own store. */
export interface Suite {
  readonly cases: readonly Case[];
  readonly messages?: readonly JsonRecord[];
}

export async function* readSuites(path: string, signal?: AbortSignal): AsyncGenerator<Suite> {
  for await (const { value, place } of recordsIn(path, "cases", signal)) {
    if (!("questions" in value)) {
      yield { cases: [{ ...parse(Question, value, place), place }] };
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
