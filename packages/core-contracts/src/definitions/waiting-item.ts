import { z } from "zod";

/** Something that waits in the inbox for a person, such as a held call or a proposed memory. */
export const WaitingItem = z.object({
  id: z.string(),
  kind: z.enum(["call", "result", "question", "outcome", "memory", "promotion"]),
  project: z.string(),
  time: z.iso.datetime(),
  expiresAt: z.iso.datetime().optional(),
  summary: z.string(),
});
export type WaitingItem = z.infer<typeof WaitingItem>;
