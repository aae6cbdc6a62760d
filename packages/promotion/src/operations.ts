import {
  type Caller,
  coreFault,
  defineOperation,
  Id,
  Name,
  Path,
  ProjectField,
  ProjectName,
  prose,
  SYSTEM_PROJECT,
} from "@keelson/core-contracts/internal";
import { z } from "zod";
import { advance, advanceAll } from "./advance.js";
import { answer } from "./answer.js";
import { Kind, OPEN, Stage } from "./candidate.js";
import type { PromotionDeps, Wish } from "./deps.js";
import { candidatesAt, requireCandidate } from "./dossier.js";
import { Measurement } from "./evidence.js";
import { fileEvidence, propose, request } from "./request.js";
import { CandidateSummary, CandidateView, summaryOf, viewOf } from "./view.js";

const operation = defineOperation<{ promotion: PromotionDeps }>();
const MANAGES = {
  permission: "store:manage",
  effect: "write",
  usesTools: true,
  output: CandidateView,
} as const;

const id = Id.describe("The candidate's id.");
const evidence = (type: string) =>
  Id.optional().describe(`The id of its ${type}. By default the latest.`);

/**
 * Refuses a narrowed caller. Candidates derive from runs, which have no domain or end user to
 * filter by.
 */
function scopeOf({ grant, onBehalfOf }: Caller) {
  if (grant.domains === "all" && !onBehalfOf) return grant;
  throw coreFault(
    "scope_denied",
    "Promotion needs a key that is open to every domain and end user.",
  );
}

const find = (deps: PromotionDeps, caller: Caller, id: string) =>
  requireCandidate(deps, deps.database, scopeOf(caller), id);
const show = async (deps: PromotionDeps, caller: Caller, id: string) =>
  viewOf(deps, await find(deps, caller, id));

async function proposeAndShow(
  deps: PromotionDeps,
  caller: Caller,
  kind: Kind,
  wish: Wish,
  signal: AbortSignal,
) {
  if (wish.order && kind !== "routes")
    throw coreFault("invalid_input", "order goes only with routes.");
  const id = await propose(
    deps,
    caller.entityId,
    kind,
    await deps.subjects[kind].draft(wish),
    signal,
  );
  await advance(deps, caller.entityId, id, signal);
  return show(deps, caller, id);
}

const answering = (name: string, summary: string, stage: Parameters<typeof answer>[3]) =>
  operation({
    name,
    summary,
    permission: "control:approve",
    effect: "write",
    usesPolicy: true,
    output: CandidateSummary,
    input: z.strictObject({
      id,
      reason: prose(1000).optional().describe("Why. This is journaled."),
    }),
    async run({ promotion, caller }, { id, reason }) {
      await answer(promotion, caller, id, stage, reason);
      return summaryOf(await find(promotion, caller, id));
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
      const found = await candidatesAt(promotion, all ? undefined : OPEN, {
        scope: scopeOf(caller),
      });
      const own = found.filter((one) =>
        [project ?? one.project, SYSTEM_PROJECT].includes(one.project),
      );
      return { candidates: own.reverse().map(summaryOf) };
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
    run: ({ promotion, caller }, { id }) => show(promotion, caller, id),
  }),

  promotionPropose: operation({
    name: "promotion_propose",
    summary:
      "Make a candidate of a macro, of a skill with its lessons written in, or of an order of routes.",
    ...MANAGES,
    input: z.strictObject({
      kind: Kind.exclude(["component"]).describe("What it is."),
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
      proposeAndShow(promotion, caller, kind, wish, signal),
  }),

  promotionRevise: operation({
    name: "promotion_revise",
    summary: "Make a candidate of a revision that a model has written of a skill or a component.",
    ...MANAGES,
    local: true,
    input: z.strictObject({
      kind: Kind.extract(["skill", "component"]).describe("What it is."),
      path: Path.describe("The folder with the revision."),
      project: ProjectField,
    }),
    run: ({ promotion, caller, signal }, { kind, path, project }) =>
      proposeAndShow(promotion, caller, kind, { name: "", from: path, project }, signal),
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
      const candidate = await find(promotion, caller, id);
      const basis = predicted ? "predicted" : "observed";
      await fileEvidence(promotion, caller.entityId, candidate, [
        { type: "measurement", candidate: hash, basis, ...measured },
      ]);
      await request(promotion, caller.entityId, candidate);
      return show(promotion, caller, id);
    },
  }),

  promotionRequest: operation({
    name: "promotion_request",
    summary: "Ask for a candidate's promotion, on evidence that has been filed.",
    ...MANAGES,
    input: z.strictObject({
      id,
      verification: evidence("verification"),
      measurement: evidence("measurement"),
      rollback: evidence("rollback checkpoint"),
      provenance: evidence("provenance"),
    }),
    async run({ promotion, caller, signal }, { id, ...named }) {
      await request(promotion, caller.entityId, await find(promotion, caller, id), named);
      await advance(promotion, caller.entityId, id, signal);
      return show(promotion, caller, id);
    },
  }),

  promotionAdvance: operation({
    name: "promotion_advance",
    summary:
      "Propose new macros, and move each candidate as its evidence says. A schedule does the same.",
    ...MANAGES,
    input: z.strictObject({ id: id.optional().describe("Only this candidate.") }),
    output: z.object({
      moves: z.array(z.object({ id: z.string(), stage: Stage, reason: z.string() })),
    }),
    async run({ promotion, caller: { entityId }, signal }, { id }) {
      if (id === undefined) return { moves: await advanceAll(promotion, entityId, signal) };
      return {
        moves: (await advance(promotion, entityId, id, signal)).map((one) => ({ ...one, id })),
      };
    },
  }),

  promotionApprove: answering(
    "promotion_approve",
    "Let a candidate that has passed in shadow have a share of real runs.",
    "share",
  ),
  promotionDecline: answering(
    "promotion_decline",
    "Turn down a candidate that no run has had yet.",
    "declined",
  ),
  promotionRollback: answering(
    "promotion_rollback",
    "Take a candidate out of real runs, and go back to its checkpoint.",
    "rolled_back",
  ),
};
