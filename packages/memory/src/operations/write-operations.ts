import { z } from "zod";
import { CLIENT_FORMATS } from "../importing/formats/known-formats.js";
import { ImportRequest, importPath } from "../importing/import-path.js";
import { ImportCounts } from "../importing/tally.js";
import { Receipt } from "../model/receipt.js";
import { addMessages, Exchange } from "../writing/add-messages.js";
import { capture, Note } from "../writing/capture.js";
import { remember } from "../writing/remember.js";
import { Statement } from "../writing/statement.js";
import { requireStorable } from "../writing/write.js";
import { operation, rejectedReceipt } from "./operation.js";

export const writeOperations = {
  capture: operation({
    name: "capture",
    tool: "capture",
    summary: "Store a note or a piece of text as it is, to be recalled by passage.",
    permission: "memory:write",
    effect: "write",
    input: Note,
    output: Receipt,
    run: ({ memory, caller }, note) => memory.writing(caller, (to) => capture(to, note)),
    refused: rejectedReceipt,
  }),

  remember: operation({
    name: "remember",
    tool: "memory_commit",
    summary:
      "Store one fact, decision, preference or lesson that should outlast this conversation.",
    permission: "memory:propose",
    effect: "write",
    input: Statement,
    output: Receipt,
    run: ({ memory, caller }, statement) => memory.writing(caller, (to) => remember(to, statement)),
    refused: rejectedReceipt,
  }),

  import: operation({
    name: "import",
    summary: "Read in notes, conversations, another memory's store, recorded runs or an export.",
    permission: "memory:write",
    effect: "write",
    local: true,
    input: ImportRequest,
    output: ImportCounts,
    run: ({ memory, caller, signal, onProgress }, request) =>
      memory.writing(caller, (to) => importPath(to, { ...memory, signal, onProgress }, request)),
  }),

  messagesAdd: operation({
    name: "messages_add",
    summary: "Store the latest messages of a conversation, word for word.",
    permission: "memory:write",
    effect: "write",
    input: Exchange,
    output: z.object({ ids: z.array(z.string()) }),
    run: ({ memory, caller }, exchange) =>
      memory.writing(caller, async (to) => ({ ids: await addMessages(to, exchange) })),
  }),

  messagesFollow: operation({
    name: "messages_follow",
    summary: "Store what is new in the transcript that the caller's own client keeps.",
    permission: "memory:write",
    effect: "write",
    local: true,
    input: ImportRequest.pick({ path: true, sensitivity: true }).extend({
      project: Statement.shape.project,
    }),
    output: ImportCounts,
    run({ memory, caller, signal }, request) {
      requireStorable(caller, request);
      const importer = { ...memory, formats: CLIENT_FORMATS, isHeard: true, signal };
      return memory.writing(caller, (to) => importPath(to, importer, request));
    },
  }),
};
