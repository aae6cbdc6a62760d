import { AppId, Name } from "@keelson/core-contracts";
import { z } from "zod";

const MAX_SCHEMA_CHARACTERS = 65_536;

export const TypeName = z
  .string()
  .regex(/^\w[\w.:-]{0,119}$/, "must be up to 120 letters, digits and _ . : -");

/** Each path is names joined by dots. A path through a list applies to each of its items. */
const Paths = z.array(Name).max(100);

/** One version of one type of event. */
export const EventTypeDefinition = z.strictObject({
  type: TypeName,
  version: z.int32().min(1).default(1),
  description: z.string().max(1000).optional(),
  schema: z
    .record(z.string(), z.unknown(), "must be a JSON Schema, as an object")
    .refine(
      (schema) => JSON.stringify(schema).length <= MAX_SCHEMA_CHARACTERS,
      "must be at most 64 KiB",
    )
    .describe("JSON Schema 2020-12, for the event's data."),
  searchable: Paths.optional().describe("The fields that a search finds it by. By default, all."),
  redacted: Paths.default([]).describe("The fields that are never stored."),
  cites: Paths.default([]).describe("The fields that hold ids of events, which must exist."),
});
export type EventTypeDefinition = z.output<typeof EventTypeDefinition>;

/** The event types that an app registers, each with a JSON Schema for its data. */
export const AppManifest = z.strictObject({
  app: AppId.optional().describe("As in its source, app://ID. By default the key's own."),
  schemas: z.array(EventTypeDefinition).min(1).max(200).describe("Each has a type and a schema."),
});
export type AppManifest = z.output<typeof AppManifest>;
