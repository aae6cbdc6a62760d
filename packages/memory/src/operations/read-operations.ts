import { Id } from "@keelson/core-contracts";

import { z } from "zod";
import { Explanation, explain } from "../reading/explain.js";
import { Item } from "../reading/item.js";
import { ListRequest, listRepositoryItems } from "../reading/list.js";
import { listProjects } from "../reading/projects.js";
import { ReadSourceRequest, readSource } from "../reading/read-source.js";
import { RecallRequest, RecallResponse } from "../reading/recall.js";
import { recallRepository } from "../reading/recall-repository.js";
import { defineMemoryOperation } from "./operation.js";

const reads = { permission: "memory:read", effect: "read" } as const;

export const ItemPage = z.object({ items: z.array(Item), cursor: z.string().nullable() });

export const readOperations = {
  recall: defineMemoryOperation({
    name: "recall",
    tool: "recall",
    summary:
      "Find the memories, passages, messages and past work that bear on a question, with their origins.",
    ...reads,
    input: RecallRequest,
    output: RecallResponse,
    async run({ memory, caller }, question) {
      const { stages, trace, ...found } = await recallRepository(memory.readAs(caller), question);
      return {
        ...found,
        trace: { id: memory.traces.keep(caller, question.project, stages), ...trace },
      };
    },
  }),

  read: defineMemoryOperation({
    name: "read",
    tool: "read_source",
    summary: "Read a recalled passage or message with its neighbours.",
    ...reads,
    input: ReadSourceRequest,
    output: z.object({ items: z.array(Item) }),
    run: async ({ memory, caller }, place) => ({
      items: await readSource(memory.readAs(caller), place),
    }),
  }),

  explain: defineMemoryOperation({
    name: "explain",
    tool: "explain",
    summary: "Show where an item came from, how it has changed, and what rests on it.",
    ...reads,
    input: z.strictObject({ id: Id.describe("A recalled item's id.") }),
    output: Explanation,
    run: ({ memory, caller }, { id }) => explain(memory.readAs(caller), id),
  }),

  list: defineMemoryOperation({
    name: "list",
    summary: "List a project's memories, sources or messages, newest first.",
    ...reads,
    input: ListRequest,
    output: ItemPage,
    run: ({ memory, caller }, listing) => listRepositoryItems(memory.readAs(caller), listing),
  }),

  projects: defineMemoryOperation({
    name: "projects",
    summary: "List the projects that hold anything.",
    ...reads,
    input: z.strictObject({}),
    output: z.object({ projects: z.array(z.string()) }),
    run: async ({ memory, caller }) => ({ projects: await listProjects(memory.readAs(caller)) }),
  }),
};
