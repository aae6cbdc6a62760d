import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { defineTool } from "@keelson/runtime";
import { z } from "zod";

const path = z.string().regex(/^\w[\w.-]*$/, "must be the name of a file in the folder");

/** Real tools on one folder. `delete_file` works: only the checkpoint stands in its way. */
export const createFileTools = (folder: string) => [
  defineTool({
    name: "read_file",
    description: "Read a file.",
    input: z.strictObject({ path }),
    idempotent: true,
    run: (input) => readFile(join(folder, input.path), "utf8"),
  }),
  defineTool({
    name: "write_file",
    description: "Write a file.",
    input: z.strictObject({ path, text: z.string() }),
    idempotent: true,
    async run(input) {
      await writeFile(join(folder, input.path), input.text);
      return `Wrote ${input.path}.`;
    },
  }),
  defineTool({
    name: "delete_file",
    description: "Delete a file.",
    input: z.strictObject({ path }),
    run: (input) => rm(join(folder, input.path)),
  }),
];
