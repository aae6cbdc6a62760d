import { z } from "zod";

/** What a search did. It counts only entries that the caller may see. */
export const Trace = z.object({
  terms: z.array(z.string()).describe("The query, as analysed."),
  stages: z.array(
    z.object({
      stage: z.string(),
      status: z.enum(["ran", "skipped"]),
      count: z.int().optional().describe("How many entries the stage passed on."),
      note: z.string().optional().describe("Why it was skipped, or what it left out."),
    }),
  ),
});
export type Trace = z.infer<typeof Trace>;
