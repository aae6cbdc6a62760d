import { type Caller, defineOperation, Name, ProjectField } from "@keelson/core-contracts";
import { readItemsById, WriteReceipt } from "@keelson/memory";
import { z } from "zod";
import { suggestMemories } from "../conversations/suggest.js";
import type { Extraction, LearningDeps } from "../deps.js";
import { Improvement, listImprovements } from "./improvements.js";
import { createLearner } from "./learner.js";
import { type Lesson, Unlearned } from "./lesson.js";

const operation = defineOperation<{ learning: LearningDeps; extraction?: Extraction }>();

const Learned = z.object({
  written: z
    .array(WriteReceipt.extend({ text: z.string().optional() }))
    .describe("A duplicate has borne out a memory that was there."),
  unlearned: z
    .partialRecord(Unlearned, z.int())
    .describe("How many outcomes and statements taught nothing, by why."),
});

async function summariseLessons(
  { memory }: LearningDeps,
  caller: Caller,
  lessons: readonly Lesson[],
) {
  const ids = lessons.flatMap((lesson) => ("receipt" in lesson && lesson.receipt.id) || []);
  const texts = new Map(
    (await readItemsById(memory.readAs(caller), ids)).map(({ id, text }) => [id, text]),
  );
  const learned: z.infer<typeof Learned> = { written: [], unlearned: {} };
  for (const lesson of lessons) {
    if ("receipt" in lesson)
      learned.written.push({ ...lesson.receipt, text: texts.get(lesson.receipt.id ?? "") });
    else learned.unlearned[lesson.unlearned] = (learned.unlearned[lesson.unlearned] ?? 0) + 1;
  }
  return learned;
}

/** The `learn`, `suggest` and `improvements` operations. They need a `learning` service. */
export const learningOperations = {
  learn: operation({
    name: "learn",
    summary: "Learn now from the outcomes and messages that serve or mcp has not come to.",
    permission: "store:manage",
    effect: "write",
    input: z.strictObject({}),
    output: Learned.extend({
      isOff: z.boolean().describe("The configuration has learns: false."),
      stopped: z.string().optional().describe("Why messages still wait for the model."),
    }),
    async run({ learning, extraction, caller, signal }) {
      const lessons: Lesson[] = [];
      const learner = createLearner(learning, (lesson) => lessons.push(lesson));
      // The second pass sees the memories that the first pass wrote.
      for (const _ of learning.learns ? [1, 2] : [])
        await learning.journal.catchUp(learning.database, learner, signal);
      const stopped = await extraction?.catchUp((lesson) => lessons.push(lesson), signal);
      const learned = await summariseLessons(learning, caller, lessons);
      return { ...learned, isOff: !learning.learns, stopped };
    },
  }),

  suggest: operation({
    name: "suggest",
    summary:
      "Have the model suggest memories from a conversation. They pass the same checks as any others.",
    permission: "memory:review",
    effect: "write",
    usesTools: true,
    input: z.strictObject({
      conversation: Name.describe("Its id, as recall shows it."),
      project: ProjectField,
    }),
    output: Learned,
    run: async ({ learning, caller, signal }, input) =>
      summariseLessons(
        learning,
        caller,
        await suggestMemories(learning, caller, { ...input, signal }),
      ),
  }),

  improvements: operation({
    name: "improvements",
    summary: "List what verified runs have shown could be done better.",
    permission: "memory:read",
    effect: "read",
    input: z.strictObject({
      project: ProjectField,
      limit: z.int().min(1).max(200).default(20).describe("The most to return."),
      cursor: z.string().optional().describe("Where the last page ended."),
    }),
    output: z.object({ improvements: z.array(Improvement), cursor: z.string().nullable() }),
    run: ({ learning, caller }, input) => listImprovements(learning, caller, input),
  }),
};
