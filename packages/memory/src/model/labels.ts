import { Name } from "@keelson/core-contracts/internal";
import { z } from "zod";

export const MemoryType = z.enum([
  "fact",
  "preference",
  "schedule",
  "decision",
  "procedure",
  "lesson",
  "episode",
  "open_loop",
  "goal",
  "state",
]);
export type MemoryType = z.infer<typeof MemoryType>;

/** A project has one of each at a time, and only a person changes it. */
export const describesProject = (type: MemoryType) => type === "goal" || type === "state";

/** Two things that happened, or that remain to be done, cannot disagree. */
export const canConflict = (type: MemoryType) =>
  !describesProject(type) && type !== "episode" && type !== "open_loop";

export const Domain = Name.toLowerCase();

export const SENSITIVE_DOMAINS = ["health", "finance", "legal", "family", "beliefs", "identity"];

export const People = z.array(Name).max(50);

export const Metadata = z
  .record(
    Name,
    z.union(
      [z.string().max(1000), z.number(), z.boolean()],
      "must be text, a number, true or false",
    ),
  )
  .refine((fields) => Object.keys(fields).length <= 50, "must have at most 50 fields");
export type Metadata = z.infer<typeof Metadata>;

export const Role = z.enum(["user", "assistant", "runtime"]);
export type Role = z.infer<typeof Role>;

/** It decides who may read a record, so it refuses a mask, and redaction leaves it as it is. */
export const AccessLabel = z.string().regex(/^[^█]*$/);

/** What memories, sources and messages can all be filed under. */
export const filing = {
  people: z.array(z.string()).optional(),
  conversation: z.string().optional(),
  metadata: Metadata.optional(),
  /** Set on what belongs to one of a service's customers. */
  endUser: AccessLabel.optional(),
};
export type Filing = z.infer<z.ZodObject<typeof filing>>;
