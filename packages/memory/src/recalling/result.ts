import { Origin, Sensitivity } from "@keelson/core-contracts";
import { z } from "zod";

export const RecallResult = z.object({
  id: z.string().describe("The memory, the message, or the source that the passage is from."),
  project: z.string(),
  kind: z.enum(["memory", "passage", "message"]),
  text: z.string(),
  origin: Origin.describe("Where the text came from. Only user and reviewed text is trusted."),
  sensitivity: Sensitivity,
  time: z.iso.datetime(),
  ref: z.string().nullable().describe("An imported message's own id, or a document's path."),
  line: z.int().optional().describe("Where a passage starts."),
  role: z.enum(["user", "assistant", "runtime"]).optional(),
  speaker: z.string().optional(),
  score: z.number(),
});
export type RecallResult = z.infer<typeof RecallResult>;
