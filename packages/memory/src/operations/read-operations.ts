import { Id } from "@keelson/core-contracts";

import { z } from "zod";
import { Explanation } from "../reading/explain.js";
import { Item } from "../reading/item.js";
import { ListRequest } from "../reading/list.js";
import { listProjects } from "../reading/projects.js";
import { ReadSourceRequest } from "../reading/read-source.js";
import { RecallRequest, RecallResponse } from "../reading/recall.js";
import { listScopedItems, ScopeFilter } from "../scopes/merge-scopes.js";
import { explainInScope, readInScope, recallScopes } from "../scopes/read-scopes.js";
import { defineMemoryOperation } from "./operation.js";

const reads = { permission: "memory:read", effect: "read" } as const;

const warning = z.string().optional().describe("What is wrong with the team's file.");

export const ItemPage = z.object({ items: z.array(Item), cursor: z.string().nullable(), warning });

export const readOperations = {
  recall: defineMemoryOperation({
    name: "recall",
    tool: "recall",
    summary:
      "Find the memories, passages, messages and past work that bear on a question, with their origins.",
    ...reads,
    input: RecallRequest.extend({ scope: ScopeFilter }),
    output: RecallResponse.extend({ warning }),
    async run({ memory, caller }, question) {
      const { stages, trace, ...found } = await recallScopes(memory.readAs(caller), question);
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
      items: await readInScope(memory.readAs(caller), place),
    }),
  }),

  explain: defineMemoryOperation({
    name: "explain",
    tool: "explain",
    summary: "Show where an item came from, how it has changed, and what rests on it.",
    ...reads,
    input: z.strictObject({ id: Id.describe("A recalled item's id.") }),
    output: Explanation,
    run: ({ memory, caller }, { id }) => explainInScope(memory.readAs(caller), id),
  }),

  list: defineMemoryOperation({
    name: "list",
    summary: "List a project's memories, sources or messages, newest first.",
    ...reads,
    input: ListRequest.extend({ scope: ScopeFilter }),
    output: ItemPage,
    run: ({ memory, caller }, listing) => listScopedItems(memory.readAs(caller), listing),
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
