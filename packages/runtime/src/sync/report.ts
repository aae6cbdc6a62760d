import { StayReason } from "@keelson/memory";
import { z } from "zod";
import { FileProblem } from "./sync-file.js";

export const SyncReport = z.object({
  folder: z.string(),
  laptops: z
    .array(z.object({ id: z.string(), name: z.string(), isNew: z.boolean() }))
    .describe("The other laptops whose files were merged."),
  projects: z
    .array(z.object({ theirs: z.string(), here: z.string() }))
    .describe("The projects that got records, and have another name here."),
  received: z
    .object({
      memories: z.int(),
      notes: z.int(),
      messages: z.int(),
      sessions: z.int(),
      erasures: z.int(),
    })
    .describe("How many records are new here, or have changed. A session is a record of work."),
  trusted: z
    .array(z.object({ id: z.string(), project: z.string(), text: z.string() }))
    .describe("The latest of the memories that came as a person's word."),
  forks: z
    .array(z.object({ id: z.string(), from: z.string() }))
    .describe("New memories, each with a wording that lost to one from another laptop."),
  isWritten: z.boolean().describe("Whether this laptop's file has changed."),
  stayed: z.partialRecord(StayReason, z.int()).describe("How many records do not travel, by why."),
  unread: z
    .array(z.object({ path: z.string(), problem: FileProblem, isReplaced: z.boolean() }))
    .describe("The files from which nothing was taken. This laptop replaces its own."),
  copies: z.array(z.string()).describe("Copies of a laptop's file, which were merged too."),
  removed: z.array(z.string()).describe("The files that still had erased text."),
});
export type SyncReport = z.infer<typeof SyncReport>;
