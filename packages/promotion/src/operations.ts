import type { Caller } from "@keelson/core-contracts";
import {
  buildTextSchema,
  coreFault,
  defineOperation,
  Id,
  Name,
  Path,
  ProjectField,
  ProjectName,
  SYSTEM_PROJECT,
} from "@keelson/core-contracts";
import { z } from "zod";
import { advanceCandidate, advanceCandidates } from "./advance.js";
import { BuiltInKind, CandidateStage, OPEN_STAGES } from "./candidate.js";
import { listCandidates, requireCandidate } from "./candidate-store.js";
import { recordDecision } from "./decisions.js";
import {
  type CandidateDraft,
  type DraftRequest,
  getSubject,
  hasSubject,
  type PromotionDeps,
} from "./deps.js";
import { Measurement } from "./evidence.js";
import { fileEvidence, proposeCandidate, requestPromotion } from "./propose-candidate.js";
import { buildCandidateView, CandidateSummary, CandidateView, toCandidateSummary } from "./view.js";

const operation = defineOperation<{ promotion: PromotionDeps }>();
const MANAGES = {
  permission: "store:manage",
  effect: "write",
  usesTools: true,
  output: CandidateView,
} as const;

const id = Id.describe("The candidate's id.");
const defineEvidenceId = (type: string) =>
  Id.optional().describe(`The id of its ${type}. By default the latest.`);

/**
 * Refuses a narrowed caller. Candidates derive from runs, which have no domain or end user to
 * filter by.
 */
function requireWideScope({ grant, onBehalfOf }: Caller) {
  if (grant.domains === "all" && !onBehalfOf) return grant;
  throw coreFault(
    "scope_denied",
    "Promotion needs a key that is open to every domain and end user.",
  );
}

const findCandidate = (deps: PromotionDeps, caller: Caller, id: string) =>
  requireCandidate(deps, deps.database, requireWideScope(caller), id);
const showCandidate = async (deps: PromotionDeps, caller: Caller, id: string) =>
  buildCandidateView(deps, await findCandidate(deps, caller, id));

async function draftAndPropose(
  deps: PromotionDeps,
  caller: Caller,
  kind: BuiltInKind,
  wish: DraftRequest,
  signal: AbortSignal,
) {
  if (wish.order && kind !== "routes")
    throw coreFault("invalid_input", "order goes only with routes.");
  const drafted = await getSubject(deps, kind).draft?.(wish);
  if (!drafted) throw coreFault("invalid_input", `A ${kind} cannot be proposed by name.`);
  return proposeAndShow(deps, caller, kind, drafted, signal);
}

/** Proposes a draft, advances it as far as its evidence allows, and shows where it stands. */
export async function proposeAndShow(
  deps: PromotionDeps,
  caller: Caller,
  kind: string,
  drafted: CandidateDraft,
  signal?: AbortSignal,
) {
  const id = await proposeCandidate(deps, caller.entityId, kind, drafted, signal);
  await advanceCandidate(deps, caller.entityId, id, signal);
  return showCandidate(deps, caller, id);
}

const defineDecision = (
  name: string,
  summary: string,
  stage: Parameters<typeof recordDecision>[3],
) =>
  operation({
    name,
    summary,
    permission: "control:approve",
    effect: "write",
    usesPolicy: true,
    output: CandidateSummary,
    input: z.strictObject({
      id,
      reason: buildTextSchema(1000).optional().describe("Why. This is journaled."),
    }),
    async run({ promotion, caller }, { id, reason }) {
      await recordDecision(promotion, caller, id, stage, reason);
      return toCandidateSummary(await findCandidate(promotion, caller, id));
    },
  });

/** The `promotion_…` operations, for a host to serve. They need a `promotion` service. */
export const promotionOperations = {
  promotionList: operation({
    name: "promotion_list",
    summary: "List the candidates that are under way or in production.",
    permission: "events:read",
    effect: "read",
    input: z.strictObject({
      project: ProjectName.optional().describe("Only those that would affect this project."),
      all: z.boolean().optional().describe("Also those that have ended."),
    }),
    output: z.object({ candidates: z.array(CandidateSummary) }),
    async run({ promotion, caller }, { project, all }) {
      const found = await listCandidates(promotion, all ? undefined : OPEN_STAGES, {
        scope: requireWideScope(caller),
      });
      const own = found.filter(
        (one) =>
          hasSubject(promotion, one.body.kind) &&
          [project ?? one.project, SYSTEM_PROJECT].includes(one.project),
      );
      return { candidates: own.reverse().map(toCandidateSummary) };
    },
  }),

  promotionShow: operation({
    name: "promotion_show",
    summary: "Show a candidate's change, its evidence, its history and its canary.",
    permission: "events:read",
    effect: "read",
    usesPolicy: true,
    input: z.strictObject({ id }),
    output: CandidateView,
    run: ({ promotion, caller }, { id }) => showCandidate(promotion, caller, id),
  }),

  promotionPropose: operation({
    name: "promotion_propose",
    summary:
      "Make a candidate of a macro, of a skill with its lessons written in, or of an order of routes.",
    ...MANAGES,
    input: z.strictObject({
      kind: BuiltInKind.exclude(["component"]).describe("What it is."),
      name: Name.describe("The macro's or the skill's name. For routes: models or providers."),
      order: z
        .array(Name)
        .min(1)
        .max(50)
        .optional()
        .describe("A route to put first. By default, as the findings suggest."),
      project: ProjectField,
    }),
    run: ({ promotion, caller, signal }, { kind, ...wish }) =>
      draftAndPropose(promotion, caller, kind, wish, signal),
  }),

  promotionRevise: operation({
    name: "promotion_revise",
    summary: "Make a candidate of a revision that a model has written of a skill or a component.",
    ...MANAGES,
    local: true,
    input: z.strictObject({
      kind: BuiltInKind.extract(["skill", "component"]).describe("What it is."),
      path: Path.describe("The folder with the revision."),
      project: ProjectField,
    }),
    run: ({ promotion, caller, signal }, { kind, path, project }) =>
      draftAndPropose(promotion, caller, kind, { name: "", from: path, project }, signal),
  }),

  promotionMeasure: operation({
    name: "promotion_measure",
    summary: "File a before-and-after measurement of your own, and ask again for promotion.",
    ...MANAGES,
    permission: "runs:verify",
    input: Measurement.extend({
      id,
      hash: z.string().max(200).describe("The hash of the candidate that was measured."),
      better: Measurement.shape.better.default("higher"),
      predicted: z
        .boolean()
        .optional()
        .describe("It is an estimate or a model's opinion, which promotes nothing."),
    }),
    async run({ promotion, caller }, { id, hash, predicted, ...measured }) {
      const candidate = await findCandidate(promotion, caller, id);
      const basis = predicted ? "predicted" : "observed";
      await fileEvidence(promotion, caller.entityId, candidate, [
        { type: "measurement", candidate: hash, basis, ...measured },
      ]);
      await requestPromotion(promotion, caller.entityId, candidate);
      return showCandidate(promotion, caller, id);
    },
  }),

  promotionRequest: operation({
    name: "promotion_request",
    summary: "Ask for a candidate's promotion, on evidence that has been filed.",
    ...MANAGES,
    input: z.strictObject({
      id,
      verification: defineEvidenceId("verification"),
      measurement: defineEvidenceId("measurement"),
      rollback: defineEvidenceId("rollback checkpoint"),
      provenance: defineEvidenceId("provenance"),
    }),
    async run({ promotion, caller, signal }, { id, ...named }) {
      await requestPromotion(
        promotion,
        caller.entityId,
        await findCandidate(promotion, caller, id),
        named,
      );
      await advanceCandidate(promotion, caller.entityId, id, signal);
      return showCandidate(promotion, caller, id);
    },
  }),

  promotionAdvance: operation({
    name: "promotion_advance",
    summary:
      "Propose new macros, and move each candidate as its evidence says. A schedule does the same.",
    ...MANAGES,
    input: z.strictObject({ id: id.optional().describe("Only this candidate.") }),
    output: z.object({
      moves: z.array(z.object({ id: z.string(), stage: CandidateStage, reason: z.string() })),
    }),
    async run({ promotion, caller: { entityId }, signal }, { id }) {
      if (id === undefined) return { moves: await advanceCandidates(promotion, entityId, signal) };
      return {
        moves: (await advanceCandidate(promotion, entityId, id, signal)).map((one) => ({
          ...one,
          id,
        })),
      };
    },
  }),

  promotionApprove: defineDecision(
    "promotion_approve",
    "Let a candidate that has passed in shadow have a share of real runs.",
    "share",
  ),
  promotionDecline: defineDecision(
    "promotion_decline",
    "Turn down a candidate that no run has had yet.",
    "declined",
  ),
  promotionRollback: defineDecision(
    "promotion_rollback",
    "Take a candidate out of real runs, and go back to its checkpoint.",
    "rolled_back",
  ),
};
