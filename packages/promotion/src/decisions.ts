import type { Caller } from "@keelson/core-contracts";
import {
  allows,
  isPermitted,
  isPersonSpeaking,
  toIso,
  type WaitingItem,
} from "@keelson/core-contracts";
import { findEnding } from "./advance.js";
import { type Candidate, type CandidateStage, hasStage, LIVE_STAGES } from "./candidate.js";
import {
  listCandidates,
  lockAndDecide,
  moveCandidate,
  readHistory,
  requireCandidate,
} from "./candidate-store.js";
import { hasSubject, type PromotionDeps } from "./deps.js";
import { promotionFault } from "./faults.js";
import { rollBack } from "./production.js";

/**
 * A macro affects one project, so an approver may decide on it. Any other kind needs an owner,
 * since only an owner could have installed it directly.
 */
const mayDecide = (caller: Caller, { body }: Candidate) =>
  isPersonSpeaking(caller) &&
  allows(caller.grant.controls, "approve") &&
  (body.kind === "macro"
    ? caller.grant.domains === "all" && !caller.onBehalfOf
    : isPermitted(caller, "store:manage"));

const ALLOWED_STAGES: Readonly<
  Record<"share" | "declined" | "rolled_back", readonly CandidateStage[]>
> = {
  share: ["approval"],
  declined: ["verification", "testing", "shadow", "approval"],
  rolled_back: LIVE_STAGES,
};
const VERBS = { share: "approved", declined: "declined", rolled_back: "rolled back" };

/** Records a person's decision to approve, decline or roll back. Approval skips no stage. */
export async function recordDecision(
  deps: PromotionDeps,
  caller: Caller,
  id: string,
  stage: keyof typeof ALLOWED_STAGES,
  why?: string,
) {
  const read = await requireCandidate(deps, deps.database, caller.grant, id);
  if (!mayDecide(caller, read))
    throw promotionFault(
      "approver_required",
      `Only a person can do that, and for anything but a macro only an owner.`,
    );
  const ending =
    stage === "share" &&
    (await findEnding(deps, read, await readHistory(deps, deps.database, read)));
  if (ending) throw promotionFault("stage_mismatch", `${id} cannot be approved. ${ending.reason}`);

  await lockAndDecide(deps, id, async (tx, candidate) => {
    if (!hasStage(ALLOWED_STAGES[stage], candidate)) {
      const message = `${id} is at ${candidate.status}, and can only be ${VERBS[stage]} at ${ALLOWED_STAGES[stage].join(" or ")}.`;
      throw promotionFault("stage_mismatch", message);
    }
    const reason = why ?? `A person has ${VERBS[stage]} it.`;
    if (stage === "rolled_back") await rollBack(deps, tx, caller.entityId, candidate, { reason });
    else await moveCandidate(deps, tx, caller.entityId, candidate, { stage, reason });
  });
}

/** Lists the candidates that wait for this caller's approval, as inbox items. */
export async function listWaitingPromotions(
  deps: PromotionDeps,
  caller: Caller,
  project?: string,
): Promise<WaitingItem[]> {
  const waiting = await listCandidates(deps, ["approval"], { scope: caller.grant });
  return waiting
    .filter(({ body }) => hasSubject(deps, body.kind))
    .filter((one) => mayDecide(caller, one) && one.project === (project ?? one.project))
    .map(({ id, project, createdAt, body }) => ({
      id,
      project,
      kind: "promotion",
      time: toIso(createdAt),
      summary: body.summary,
    }));
}
