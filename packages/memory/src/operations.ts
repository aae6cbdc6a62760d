import {
  defineOperation,
  Instant,
  Origin,
  Path,
  ProjectField,
  prose,
  Sensitivity,
} from "@keelson/core-contracts";
import type { Database } from "@keelson/database";
import { Trace } from "@keelson/retrieval";
import { z } from "zod";
import { ImportCounts } from "./importing/tally.js";
import type { Memory } from "./memory.js";
import { RecallResult } from "./recalling/result.js";
import { Written } from "./writing/notes.js";

const operation = defineOperation<{ memory: Memory; database: Database }>();

const sensitivity = Sensitivity.default("internal").describe("Who may recall it.");

const note = (text: z.ZodString) =>
  z.strictObject({
    text,
    project: ProjectField,
    sensitivity,
    origin: Origin.extract(["agent", "external"])
      .optional()
      .describe("Set it to external for text from a web page, a tool or a stranger."),
  });

export const memoryOperations = {
  capture: operation({
    name: "capture",
    tool: "capture",
    summary: "Store a note or a piece of text as it is, to be recalled by passage.",
    permission: "memory:write",
    effect: "write",
    input: note(prose(1_000_000).describe("The text, word for word.")),
    output: Written,
    run: ({ memory, caller }, input) => memory.capture(caller, input),
  }),

  remember: operation({
    name: "remember",
    tool: "memory_commit",
    summary: "Store one fact, decision or preference that should outlast this conversation.",
    permission: "memory:propose",
    effect: "write",
    input: note(prose(10_000).describe("One statement that makes sense on its own.")),
    output: Written.extend({ outcome: z.enum(["committed", "review_required"]) }),
    run: ({ memory, caller }, input) => memory.remember(caller, input),
  }),

  recall: operation({
    name: "recall",
    tool: "recall",
    summary:
      "Find the memories, passages and messages that bear on a question, with their origins.",
    permission: "memory:read",
    effect: "read",
    input: z.strictObject({
      query: prose(10_000).describe("The question, in plain words."),
      project: ProjectField,
      limit: z.int().min(1).max(100).default(10).describe("The most results to return."),
      now: Instant.optional().describe("The ISO time of asking. It never filters."),
    }),
    output: z.object({ results: z.array(RecallResult), trace: Trace }),
    run: ({ memory, caller }, input) => memory.recall(caller, input),
  }),

  import: operation({
    name: "import",
    summary: "Read in a folder of notes, a transcript, recorded runs or an export.",
    permission: "memory:write",
    effect: "write",
    local: true,
    input: z.strictObject({
      path: Path.describe("A file or a folder. The format is recognised from the content."),
      project: ProjectField.describe("The project for whatever names none of its own."),
      sensitivity,
    }),
    output: ImportCounts,
    run: ({ memory, caller, signal }, input) => memory.import(caller, { ...input, signal }),
  }),

  reindex: operation({
    name: "reindex",
    summary: "Make the search index again from what is stored.",
    permission: "store:manage",
    effect: "write",
    input: z.strictObject({}),
    output: z.object({ entries: z.int() }),
    run: async ({ memory, database }) => ({ entries: await database.transaction(memory.reindex) }),
  }),
};
