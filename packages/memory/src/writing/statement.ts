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
  text: buildTextSchema(10_000).describe("One statement that stands on its own."),
  type: MemoryType.optional().describe("fact by default. A project has one goal and one state."),
  rationale: buildTextSchema(2000)
    .optional()
    .describe("Why it is so. Give one with each decision."),
  people: People.optional().describe("Who it is about."),
  domain: Domain.optional().describe("Its subject, such as health or legal."),
  sensitivity: Sensitivity.optional().describe("Who may recall it. internal by default."),
  metadata: Metadata.optional().describe("Your own, to filter by."),
  validFrom: buildLocalInstantSchema("start").optional().describe("ISO date when it begins."),
  validUntil: buildLocalInstantSchema("end").optional().describe("ISO date when it ends."),
  sources: z.array(Id).max(20).optional().describe("Ids of what it rests on."),
  quote: buildTextSchema(2000).optional().describe("Exact words of one, or of the user."),
  origin: Origin.extract(["agent", "external"])
    .optional()
    .describe("external, if from a page, a tool or a stranger."),
});

/** One thing to remember, with its labels and sources. */
export const Statement = StatementFields.extend({
  project: ProjectField,
  conversation: Name.optional().describe("Where it came up."),
  idempotencyKey: Name.optional().describe("A retry with it gets the same receipt."),
});

export type Statement = z.output<typeof Statement> & { readonly role?: Role };
