import { isAbsolute, join, posix } from "node:path";
import {
  buildTextSchema,
  coreFault,
  getErrorMessage,
  Path,
  parseYaml,
} from "@keelson/core-contracts";
import { z } from "zod";
import { compileSchema } from "../compile-schema.js";
import { readFolder, TextFiles } from "../read-folder.js";

const MANIFEST = "component.yaml";

const Folders = z.array(Path.refine(isAbsolute, "must be an absolute path")).max(20).default([]);

const Manifest = z.strictObject({
  name: z.string().regex(/^[\w-]{1,64}$/, "must be up to 64 letters, digits, _ and -"),
  description: buildTextSchema(2000),
  /** The JSON Schema of its arguments. */
  input: z
    .record(z.string(), z.json())
    .default({})
    .transform((schema): Record<string, unknown> => ({ type: "object", ...schema }))
    .superRefine((schema, context) => {
      try {
        if (schema.type !== "object") throw new Error("its type must be object");
        compileSchema(schema);
      } catch (error) {
        context.addIssue({
          code: "custom",
          message: `must be a JSON Schema: ${getErrorMessage(error)}`,
        });
      }
    }),
  main: z
    .string()
    .default("index.js")
    .transform((path) => posix.normalize(path)),
  idempotent: z.boolean().default(false),
  seconds: z.number().positive().max(3600).default(30),
  memoryMb: z.int().min(32).max(8192).default(256),
  reads: Folders,
  writes: Folders,
  passEnv: z
    .array(
      z
        .string()
        .regex(
          /^(?!NODE_|KEELSON_)\w+$/i,
          "must be a variable's name, and none of Node's or Keelson's",
        ),
    )
    .default([]),
});

/** JavaScript that the owner installs as a tool: the fields of its `component.yaml`, and its files. */
export const Component = Manifest.extend({ files: TextFiles });
export type Component = z.output<typeof Component>;

/** Reads and validates a component's folder. It runs none of the code. */
export async function readComponent(folder: string): Promise<Component> {
  const { text, others: files } = await readFolder(folder, MANIFEST);
  const manifest = parseYaml(Manifest, text, join(folder, MANIFEST));
  if (files.some(({ path }) => path === manifest.main)) return { ...manifest, files };
  throw coreFault(
    "file_not_found",
    `${folder} has no ${manifest.main}. Name the module that exports its function as main.`,
  );
}
