import { z } from "zod";
import { CLIENT_FORMATS } from "../importing/formats/known-formats.js";
import { ImportRequest, importPath } from "../importing/import-path.js";
import { ImportCounts } from "../importing/tally.js";
import { CommitReceipt, WriteReceipt } from "../model/receipt.js";
import { rememberInScope, ScopedStatement } from "../scopes/write-scopes.js";
import { AddMessagesRequest, addMessages } from "../writing/add-messages.js";
import { CaptureRequest, capture } from "../writing/capture.js";
import { Statement } from "../writing/statement.js";
import { requireStorable } from "../writing/write.js";
import { defineMemoryOperation, toRejectedReceipt } from "./operation.js";

export const writeOperations = {
  capture: defineMemoryOperation({
    name: "capture",
    tool: "capture",
    summary: "Store a note or a piece of text as it is, to be recalled by passage.",
    permission: "memory:write",
    effect: "write",
    atomic: true,
    input: CaptureRequest,
    output: WriteReceipt,
    run: ({ memory, caller }, note) => capture(memory.readAs(caller), note),
    refused: toRejectedReceipt,
  }),

  remember: defineMemoryOperation({
    name: "remember",
    tool: "memory_commit",
    summary:
      "Store one fact, decision, preference or lesson that should outlast this conversation.",
    permission: "memory:propose",
    effect: "write",
    atomic: true,
    input: ScopedStatement,
    output: CommitReceipt,
    run: ({ memory, caller }, statement) =>
      memory.writeAs(caller, (to) => rememberInScope(to, statement)),
    refused: toRejectedReceipt,
  }),

  import: defineMemoryOperation({
    name: "import",
    summary: "Read in notes, conversations, another memory's store, recorded runs or an export.",
    permission: "memory:write",
    effect: "write",
    local: true,
    input: ImportRequest,
    output: ImportCounts,
    run: ({ memory, caller, signal, onProgress }, request) =>
      importPath(memory.readAs(caller), { ...memory, signal, onProgress }, request),
  }),

  messagesAdd: defineMemoryOperation({
    name: "messages_add",
    summary: "Store the latest messages of a conversation, word for word.",
    permission: "memory:write",
    effect: "write",
    atomic: true,
    input: AddMessagesRequest,
    output: z.object({ ids: z.array(z.string()) }),
    run: ({ memory, caller }, exchange) => addMessages(memory.readAs(caller), exchange, memory),
  }),

  messagesFollow: defineMemoryOperation({
    name: "messages_follow",
    summary: "Store what is new in the transcript that the caller's own client keeps.",
    permission: "memory:write",
    effect: "write",
    local: true,
    input: ImportRequest.pick({ path: true, sensitivity: true }).extend({
      project: Statement.shape.project,
      recordsCalls: z
        .boolean()
        .optional()
        .describe("If no hook journals its calls, also keep what their record of work needs."),
    }),
    output: ImportCounts,
    run({ memory, caller, signal, onProgress }, { recordsCalls, ...request }) {
      requireStorable(caller, request);
      const importer = {
        ...memory,
        formats: CLIENT_FORMATS,
        isHeard: true,
        recordsCalls,
        signal,
        onProgress,
      };
      return importPath(memory.readAs(caller), importer, request);
    },
  }),
};
