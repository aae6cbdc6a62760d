import { Id } from "@keelson/core-contracts";
import { z } from "zod";

const common = {
  candidate: z.string().describe("The hash of the candidate that it is about."),
  basis: z
    .enum(["observed", "replayed", "predicted"])
    .describe(
      "It happened, it was worked out from recorded runs, or it is a guess or a simulation.",
    ),
};

/** One metric, with what is live and with the candidate. */
export const Measurement = z.strictObject({
  metric: z.string().min(1).max(200).describe("What was measured."),
  better: z.enum(["higher", "lower"]).describe("Which way is better."),
  before: z.number().describe("With what is live."),
  after: z.number().describe("With the candidate."),
  samples: z.int().min(1).describe("How many cases each figure is from."),
});
export type Measurement = z.infer<typeof Measurement>;

export const PromotionEvidence = z.discriminatedUnion("type", [
  z.strictObject({
    type: z.literal("verification"),
    ...common,
    passed: z.boolean(),
    detail: z.string(),
  }),
  z.strictObject({ type: z.literal("measurement"), ...common, ...Measurement.shape }),
  /** Records what is live, which is what a rollback would restore. */
  z.strictObject({ type: z.literal("rollback"), ...common, live: z.string() }),
  z.strictObject({ type: z.literal("provenance"), ...common, proposer: Id, sources: z.array(Id) }),
]);
export type PromotionEvidence = z.infer<typeof PromotionEvidence>;

export const EVIDENCE_TYPES = ["verification", "measurement", "rollback", "provenance"] as const;

/** Evidence as read from the journal. A request names evidence by id, so it cannot make any up. */
export type FiledEvidence = PromotionEvidence & {
  readonly id: string;
  readonly time: number;
  readonly actor: string;
};
