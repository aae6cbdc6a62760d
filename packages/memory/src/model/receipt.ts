import type { Fault } from "@keelson/core-contracts";
import { Id } from "@keelson/core-contracts/internal";
import { Removed } from "@keelson/safety";
import { z } from "zod";

const Outcome = z.enum(["committed", "confirmation_required", "review_required", "rejected"]);

/** What every write says of itself. */
export const WriteOutcome = z.object({
  outcome: Outcome,
  reason: z.string().optional().describe("A code: why it waits, or was rejected."),
  note: z.string().optional().describe("What to do about that."),
});

/** Under 300 characters as JSON, since an agent reads one after each write. */
export const Receipt = z.object({
  id: Id.nullable(),
  ...WriteOutcome.shape,
  duplicate: z.literal(true).optional().describe("It was stored already, under this id."),
  conflicts: z.array(Id).optional().describe("Up to two memories that it seems to contradict."),
  removed: z.array(Removed).optional().describe("What was taken out of the text."),
});
export type Receipt = z.infer<typeof Receipt>;

export function rejection({ code, message }: Fault) {
  const note = message.length > 200 ? `${message.slice(0, 199)}…` : message;
  return { outcome: "rejected", reason: code, note } as const;
}
