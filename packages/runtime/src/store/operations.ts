import { defineOperation, Path } from "@keelson/core-contracts";
import type { Reader } from "@keelson/database";
import { exportItems, hasSelection, RecordSelection } from "@keelson/memory";
import { z } from "zod";
import { dumpLines, writeLines, writeNewFile } from "./dump.js";
import type { RedactDeps } from "./redact.js";
import { StoreVerification, verifyStore } from "./verify.js";

const operation = defineOperation<Pick<RedactDeps, "database" | "parts" | "memory">>();
const path = Path.describe("A file that does not exist yet.");

export const storeOperations = {
  verify: operation({
    name: "verify",
    summary: "Check every hash chain and artifact, and name the first record that is wrong.",
    permission: "store:manage",
    effect: "read",
    input: z.strictObject({}),
    output: StoreVerification,
    async run({ database, parts }) {
      await database.checkFile?.();
      return database.snapshot((reader) => verifyStore(reader, parts));
    },
  }),

  export: operation({
    name: "export",
    summary: "Write the whole store, or chosen items, to a file that import reads.",
    permission: "store:manage",
    effect: "read",
    local: true,
    input: z.strictObject({ path, ...RecordSelection.shape }),
    output: z.object({
      path: z.string(),
      rows: z.int(),
      elsewhere: z
        .record(z.string(), z.int())
        .optional()
        .describe("How many records have the same labels in the projects that were left out."),
    }),
    async run({ database, parts, memory, caller, signal }, { path, ...selection }) {
      let elsewhere: Record<string, number> | undefined;
      async function* listLines(reader: Reader) {
        if (!hasSelection(selection)) return yield* dumpLines(reader, parts);
        const chosen = await exportItems({ ...memory.readAs(caller), reader }, selection);
        if (Object.keys(chosen.elsewhere).length > 0) elsewhere = chosen.elsewhere;
        yield* chosen.lines;
      }
      return { path, rows: await writeLines(database, path, listLines, signal), elsewhere };
    },
  }),

  backup: operation({
    name: "backup",
    summary: "Copy the store to a file, while it is in use.",
    permission: "store:manage",
    effect: "read",
    local: true,
    input: z.strictObject({ path }),
    output: z.object({
      path: z.string(),
      format: z
        .enum(["sqlite", "export"])
        .describe("A database to put in place, or a file to import."),
    }),
    async run({ database, parts, signal }, { path }) {
      const { copyTo } = database;
      if (copyTo) await writeNewFile(path, () => copyTo(path));
      else await writeLines(database, path, (reader) => dumpLines(reader, parts), signal);
      return { path, format: copyTo ? ("sqlite" as const) : ("export" as const) };
    },
  }),
};
