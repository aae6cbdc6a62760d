import type { Fault } from "@keelson/core-contracts";
import { Id, Origin } from "@keelson/core-contracts";
import { Removed } from "@keelson/safety";
import { z } from "zod";
import { MemoryScope } from "../scopes/scope.js";

const Outcome = z.enum(["committed", "confirmation_required", "review_required", "rejected"]);

/** The fields that the result of every write has. */
export const WriteOutcome = z.object({
  outcome: Outcome,
  reason: z.string().optional().describe("A code: why it waits, or was rejected."),
  note: z.string().optional().describe("What to do about that."),
});

/**
 * The result of a write. It stays under 300 characters as JSON, because an agent reads one after
 * each write.
 */
export const WriteReceipt = z.object({
  id: Id.nullable(),
  ...WriteOutcome.shape,
  scope: MemoryScope.exclude(["project"]).optional(),
  duplicate: z.literal(true).optional().describe("It was stored already, under this id."),
  replaced: z.array(Id).optional().describe("Up to three memories that it has retired."),
  replacedBy: Id.optional().describe("What was said after it, and holds in its place."),
  conflicts: z.array(Id).optional().describe("Up to two memories that it seems to contradict."),
  contradicts: z.string().optional().describe("A file and line that seem to say otherwise."),
  removed: z.array(Removed).optional().describe("What was taken out of the text."),
});
export type WriteReceipt = z.infer<typeof WriteReceipt>;

/** The result of a commit. Only one that quotes the user, and names no source, has `similar`. */
export const CommitReceipt = WriteReceipt.extend({
  similar: z
    .array(z.object({ id: Id, origin: Origin, text: z.string() }))
    .optional()
    .describe("Memories that it may repeat or replace."),
});
export type CommitReceipt = z.infer<typeof CommitReceipt>;

export function toRejection({ code, message }: Fault) {
  const note = message.length > 200 ? `${message.slice(0, 199)}…` : message;
  return { outcome: "rejected", reason: code, note } as const;
}
