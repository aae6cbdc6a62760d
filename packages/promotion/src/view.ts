import { SYSTEM_PROJECT, toIso } from "@keelson/core-contracts/internal";
import { z } from "zod";
import { CanaryResult } from "./canary/bounds.js";
import { observe } from "./canary/observe.js";
import { type Candidate, Kind, Stage } from "./candidate.js";
import { Refusal } from "./check-request.js";
import type { PromotionDeps } from "./deps.js";
import { dossierOf } from "./dossier.js";
import { CandidateMoved } from "./events.js";
import { Evidence } from "./evidence.js";

export const CandidateSummary = z.object({
  id: z.string(),
  kind: Kind,
  target: z.string(),
  summary: z.string(),
  stage: Stage,
  project: z.string().optional().describe("Without one, it is for every project."),
  hash: z.string().describe("All its evidence has to name this."),
  time: z.iso.datetime(),
});

const signed = { time: z.iso.datetime(), actor: z.string() };

export const CandidateView = CandidateSummary.extend({
  change: z.string().describe("What it would change, as a diff or in words."),
  evidence: z
    .array(z.object({ id: z.string(), ...signed, says: Evidence }))
    .describe("What its last request named."),
  refusals: z.array(Refusal).describe("Of that request."),
  history: z.array(z.object({ ...CandidateMoved.payload.shape, ...signed })),
  canary: CanaryResult.optional().describe("As it stands now."),
});

export const summaryOf = ({ id, project, digest, status, createdAt, body }: Candidate) => ({
  id,
  kind: body.kind,
  target: body.target,
  summary: body.summary,
  stage: status,
  project: project === SYSTEM_PROJECT ? undefined : project,
  hash: digest,
  time: toIso(createdAt),
});

export async function viewOf(
  deps: PromotionDeps,
  candidate: Candidate,
): Promise<z.infer<typeof CandidateView>> {
  const dossier = await dossierOf(deps, deps.database, candidate);
  return {
    ...summaryOf(candidate),
    change: await deps.subjects[candidate.body.kind].describe(candidate),
    evidence: dossier.named.map(({ id, time, actor, ...says }) => ({
      id,
      time: toIso(time),
      actor,
      says,
    })),
    refusals: dossier.request?.refusals ?? [],
    history: dossier.moves.map((one) => ({ ...one, time: toIso(one.time) })),
    canary: await observe(deps, candidate, dossier),
  };
}
