import { Id } from "@keelson/core-contracts/internal";
import { Plan, Usage } from "@keelson/inference/internal";
import { z } from "zod";

const Hit = z.object({
  id: Id,
  version: z.string().nullable(),
  start: z.int(),
  end: z.int(),
  time: z.int(),
  score: z.number(),
});

/** Its result points at the text, so redacting a memory leaves no copy in the runs that used it. */
export const RecallStep = {
  kind: "recall",
  proposal: z.object({ limit: z.int() }),
  result: z.object({ hits: z.array(Hit), skipped: z.string().optional() }),
};

export const ModelStep = {
  kind: "model",
  proposal: z.object({ model: z.string(), tools: z.array(z.string()) }),
  result: z.object({
    messageId: Id,
    cutOff: z.boolean(),
    usage: Usage.optional(),
    plan: Plan.optional(),
    route: z.string().optional(),
    ms: z.int().optional(),
  }),
};
