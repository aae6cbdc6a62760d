import {
  buildLocalInstantSchema,
  buildTextSchema,
  Id,
  Name,
  Origin,
  ProjectField,
  Sensitivity,
} from "@keelson/core-contracts";
import { Metadata } from "@keelson/runs";
import { z } from "zod";
import { Domain, MemoryType, People, type Role } from "../model/labels.js";

/** What a write can say about a memory. None of it decides who is writing. */
export const StatementFields = z.strictObject({
  text: buildTextSchema(10_000).describe("One statement that makes sense on its own."),
  type: MemoryType.optional().describe("fact by default. A project has one goal and one state."),
  rationale: buildTextSchema(2000)
    .optional()
    .describe("Why it is so. Give one with each decision."),
  people: People.optional().describe("Who it is about."),
  domain: Domain.optional().describe("Its subject area, such as health, finance or legal."),
  sensitivity: Sensitivity.optional().describe("Who may recall it. internal by default."),
  metadata: Metadata.optional().describe("Your own fields, to filter by."),
  validFrom: buildLocalInstantSchema("start").optional().describe("ISO date from which it holds."),
  validUntil: buildLocalInstantSchema("end")
    .optional()
    .describe("ISO date after which it is stale."),
  sources: z.array(Id).max(20).optional().describe("Ids of the recalled items that it rests on."),
  quote: buildTextSchema(2000).optional().describe("The exact words in one of those."),
  origin: Origin.extract(["agent", "external"])
    .optional()
    .describe("external, if it is from a web page, a tool or a stranger."),
});

/** One thing to remember, with its labels and sources. */
export const Statement = StatementFields.extend({
  project: ProjectField,
  conversation: Name.optional().describe("The conversation that it came up in."),
  idempotencyKey: Name.optional().describe("A retry with the same key gets the same receipt."),
});

export type Statement = z.output<typeof Statement> & { readonly role?: Role };
