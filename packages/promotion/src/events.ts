import { defineEvent, Id } from "@keelson/core-contracts";
import { z } from "zod";
import { CanaryResult } from "./canary/bounds.js";
import { CandidateStage } from "./candidate.js";
import { GateRefusal } from "./check-request.js";
import { PromotionEvidence } from "./evidence.js";

const packages = { producers: ["promotion"], consumers: ["promotion"] };

export const EvidenceFiled = defineEvent({
  type: "promotion.evidence_filed",
  summary: "A verification, a measurement, a rollback checkpoint or the provenance of a candidate.",
  ...packages,
  payload: PromotionEvidence,
});

export const PromotionRequested = defineEvent({
  type: "promotion.requested",
  summary: "A request named this evidence. It was let through unless it has refusals.",
  ...packages,
  payload: z.strictObject({ evidence: z.array(Id), refusals: z.array(GateRefusal) }),
});

export const CandidateMoved = defineEvent({
  type: "promotion.moved",
  summary: "A candidate reached a stage, or its end.",
  ...packages,
  payload: z.strictObject({
    stage: CandidateStage,
    reason: z.string(),
    canary: CanaryResult.optional(),
    /** On entering production: the version that was installed. */
    installed: z.string().optional(),
  }),
});

export const Arm = z.enum(["candidate", "control", "production"]);
export type Arm = z.infer<typeof Arm>;

export const RunEnrolled = defineEvent({
  type: "promotion.run_enrolled",
  summary: "A run came to where the candidate that is this event's correlation applies.",
  ...packages,
  payload: z.strictObject({ run: Id, arm: Arm }),
});

/** The event types that promotion writes. Register them with the journal. */
export const promotionEvents = [EvidenceFiled, PromotionRequested, CandidateMoved, RunEnrolled];
