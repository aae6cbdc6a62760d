import { defineOperation, Id, Path, prose } from "@keelson/core-contracts";
import { z } from "zod";
import { dumpStore } from "./dump.js";
import { type EraseDeps, eraseEverywhere } from "./erase.js";
import { StoreVerification, verifyStore } from "./verify.js";

const operation = defineOperation<EraseDeps>();

export const storeOperations = {
  verify: operation({
    name: "verify",
    summary: "Check every hash chain and artifact, and name the first record that is wrong.",
    permission: "store:manage",
    effect: "read",
    input: z.strictObject({}),
    output: StoreVerification,
    run: ({ database, parts }) => database.snapshot((reader) => verifyStore(reader, parts)),
  }),

  redact: operation({
    name: "redact",
    summary: "Erase a memory, source, message or run for good. The chains stay valid.",
    permission: "store:manage",
    effect: "destructive",
    input: z.strictObject({
      id: Id.describe("Its id, as recall or the list of runs shows it."),
      reason: prose(1000).describe("Why. This is journaled, so do not repeat the text."),
    }),
    output: z.object({
      id: z.string(),
      erased: z.record(z.string(), z.int()).describe("How many records, by part of the store."),
      scrubbed: z.boolean().describe("False if SQLite's log was in use. A job then clears it."),
    }),
    run: (context, input) => eraseEverywhere(context, context.caller, input),
  }),

  export: operation({
    name: "export",
    summary: "Write the whole store to a file that import loads into either database.",
    permission: "store:manage",
    effect: "read",
    local: true,
    input: z.strictObject({ path: Path.describe("A file that does not exist yet.") }),
    output: z.object({ path: z.string(), rows: z.int() }),
    async run({ database, parts, signal }, { path }) {
      return { path, rows: await dumpStore(database, parts, path, signal) };
    },
  }),
};
