import { Id, ProjectField } from "@keelson/core-contracts";
import { z } from "zod";
import { fillVectors } from "../embedding/fill-vectors.js";
import {
  EvaluationReceipt,
  EvaluationRequest,
  EvaluationResult,
  evaluate,
  listReceipts,
} from "../evaluating/evaluate.js";
import { reindexMemory } from "../indexing/reindex.js";
import { ShownTrace, showTrace } from "../reading/traces.js";
import { defineMemoryOperation } from "./operation.js";

const Embedded = z.object({
  embedded: z.int().describe("How many entries were given vectors, or kept theirs."),
  waiting: z.int().describe("How many still have none."),
  refused: z
    .int()
    .optional()
    .describe("How many passages the provider would not take. They are found by their words."),
});

export const indexOperations = {
  reindex: defineMemoryOperation({
    name: "reindex",
    summary: "Make the search index again from what is stored, and bring every vector up to date.",
    permission: "store:manage",
    effect: "write",
    input: z.strictObject({}),
    output: Embedded.omit({ waiting: true }).extend({ entries: z.int() }),
    async run({ memory, caller, signal, onProgress }) {
      const from = memory.readAs(caller);
      const entries = await memory.writeAs(caller, (to) => reindexMemory(to, onProgress));
      for (const model of [from.embedder, from.reranker])
        await model?.prepare?.({ signal, onProgress });
      const { waiting: _, ...filled } = await fillVectors(from, { signal, onProgress });
      return { entries, ...filled };
    },
  }),

  embed: defineMemoryOperation({
    name: "embed",
    summary: "Give vectors to the entries that lack them, now and not in the background.",
    permission: "store:manage",
    effect: "write",
    input: z.strictObject({
      atMost: z.int().min(0).optional().describe("Do nothing if more than this many lack them."),
    }),
    output: Embedded,
    run: ({ memory, caller, signal, onProgress }, { atMost }) =>
      fillVectors(memory.readAs(caller), { signal, onProgress, atMost }),
  }),

  trace: defineMemoryOperation({
    name: "trace",
    summary: "Show each stage of a recall, with its candidates and their scores.",
    permission: "memory:read",
    effect: "read",
    input: z.strictObject({
      id: Id.optional().describe("The id in a recall's trace. By default, the latest."),
    }),
    output: ShownTrace,
    run: ({ memory, caller }, { id }) =>
      memory.traces.flush().then(() => showTrace(memory.readAs(caller), id)),
  }),

  eval: defineMemoryOperation({
    name: "eval",
    summary: "Measure recall on your own questions, and keep a receipt.",
    permission: "store:manage",
    effect: "write",
    local: true,
    input: EvaluationRequest,
    output: EvaluationResult,
    run: ({ memory, caller, signal, onProgress }, request) =>
      evaluate(memory.readAs(caller), request, { signal, onProgress }),
  }),

  evals: defineMemoryOperation({
    name: "evals",
    summary: "List the receipts of a project's last hundred evaluations.",
    permission: "store:manage",
    effect: "read",
    input: z.strictObject({ project: ProjectField }),
    output: z.object({ receipts: z.array(EvaluationReceipt) }),
    run: async ({ memory, caller }, { project }) => ({
      receipts: await listReceipts(memory.readAs(caller), project),
    }),
  }),
};
