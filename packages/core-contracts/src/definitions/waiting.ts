import { z } from "zod";

/** Whatever waits for a person has this shape in the inbox. */
export const Waiting = z.object({
  id: z.string(),
  kind: z.enum(["call", "result", "question", "outcome", "memory", "promotion"]),
  project: z.string(),
  time: z.iso.datetime(),
  expiresAt: z.iso.datetime().optional(),
  summary: z.string(),
});
export type Waiting = z.infer<typeof Waiting>;
