import { SYSTEM_PROJECT, toIso } from "@keelson/core-contracts";
import { z } from "zod";
import { CanaryResult } from "./canary/bounds.js";
import { evaluateCanary } from "./canary/evaluate-canary.js";
import { BuiltInKind, type Candidate, CandidateStage } from "./candidate.js";
import { readHistory } from "./candidate-store.js";
import { GateRefusal } from "./check-request.js";
import { getSubject, type PromotionDeps } from "./deps.js";
import { CandidateMoved } from "./events.js";
import { PromotionEvidence } from "./evidence.js";

export const CandidateSummary = z.object({
  id: z.string(),
  kind: BuiltInKind,
  target: z.string(),
  summary: z.string(),
  stage: CandidateStage,
  project: z.string().optional().describe("Without one, it is for every project."),
  hash: z.string().describe("All its evidence has to name this."),
  time: z.iso.datetime(),
});

const signed = { time: z.iso.datetime(), actor: z.string() };

export const CandidateView = CandidateSummary.extend({
  change: z.string().describe("What it would change, as a diff or in words."),
  evidence: z
    .array(z.object({ id: z.string(), ...signed, says: PromotionEvidence }))
    .describe("What its last request named."),
  refusals: z.array(GateRefusal).describe("Of that request."),
  history: z.array(z.object({ ...CandidateMoved.payload.shape, ...signed })),
  canary: CanaryResult.optional().describe("As it stands now."),
});

export const toCandidateSummary = ({
  id,
  project,
  digest,
  status,
  createdAt,
  body,
}: Candidate) => ({
  id,
  // The operations declare the built-in kinds. `EmbeddedPromotion` widens the type again.
  kind: body.kind as BuiltInKind,
  target: body.target,
  summary: body.summary,
  stage: status,
  project: project === SYSTEM_PROJECT ? undefined : project,
  hash: digest,
  time: toIso(createdAt),
});

export async function buildCandidateView(
  deps: PromotionDeps,
  candidate: Candidate,
): Promise<z.infer<typeof CandidateView>> {
  const history = await readHistory(deps, deps.database, candidate);
  return {
    ...toCandidateSummary(candidate),
    change:
      (await getSubject(deps, candidate.body.kind).describe?.(candidate)) ?? candidate.body.summary,
    evidence: history.named.map(({ id, time, actor, ...says }) => ({
      id,
      time: toIso(time),
      actor,
      says,
    })),
    refusals: history.request?.refusals ?? [],
    history: history.moves.map((one) => ({ ...one, time: toIso(one.time) })),
    canary: await evaluateCanary(deps, candidate, history),
  };
}
