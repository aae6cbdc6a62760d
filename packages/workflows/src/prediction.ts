import { Verdict } from "@keelson/safety";
import { z } from "zod";

export const Prediction = z.object({
  step: z.string(),
  action: z.string(),
  depth: z.int(),
  when: z.string().optional().describe("It is taken only then."),
  detail: z
    .string()
    .optional()
    .describe("A call's arguments, or a question, as far as they are known."),
  dependsOn: z
    .array(z.string())
    .describe("The results that it waits for. They can still make its verdict stricter."),
  verdict: Verdict.optional(),
  explanation: z.string().optional(),
  problem: z.string().optional().describe("Why it would fail before it began."),
});
export type Prediction = z.infer<typeof Prediction>;
