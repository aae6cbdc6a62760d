import { FULL_GRANT, getErrorCode } from "@keelson/core-contracts";
import type { Reader } from "@keelson/database";
import { countOutcomes } from "./canary/bounds.js";
import { evaluateCanary } from "./canary/evaluate-canary.js";
import { type Candidate, hasStage, isIntact, OPEN_STAGES, TRIAL_STAGES } from "./candidate.js";
import {
  type CandidateHistory,
  listCandidates,
  lockAndDecide,
  moveCandidate,
  readHistory,
  readLiveVersion,
  requireCandidate,
  type StageChange,
} from "./candidate-store.js";
import { getSubject, hasSubject, type PromotionDeps } from "./deps.js";
import { enterProduction, rollBack } from "./production.js";
import { matchesDraft, proposeCandidate } from "./propose-candidate.js";

/**
 * Advances every open candidate, then proposes each draft that a subject offers for the first time.
 * A failure does not hold up the other candidates: the first error is thrown at the end.
 */
export async function advanceCandidates(deps: PromotionDeps, actor: string, signal?: AbortSignal) {
  const moves: (StageChange & { id: string })[] = [];
  const errors: unknown[] = [];
  async function attempt(findId: () => Promise<string>) {
    try {
      const id = await findId();
      moves.push(
        ...(await advanceCandidate(deps, actor, id, signal)).map((one) => ({ ...one, id })),
      );
    } catch (error) {
      // `stage_mismatch` means that another process has moved the candidate first.
      if (getErrorCode(error) !== "stage_mismatch") errors.push(error);
    }
  }

  for (const { id, body } of await listCandidates(deps, OPEN_STAGES))
    if (hasSubject(deps, body.kind)) await attempt(async () => id);
  const known = await listCandidates(deps, undefined);
  for (const [kind, subject] of Object.entries(deps.subjects)) {
    for (const drafted of (await subject.listAutomaticDrafts?.()) ?? []) {
      const same = known.findLast((one) => matchesDraft(one, kind, drafted));
      // A candidate that was stored but never reached the gate, as after a crash, is proposed
      // again.
      const isUnasked =
        same?.status === "verification" && !(await readHistory(deps, deps.database, same)).request;
      if (!same || isUnasked)
        await attempt(() => proposeCandidate(deps, actor, kind, drafted, signal));
    }
  }
  if (errors.length > 0) throw errors[0];
  return moves;
}

/**
 * Moves a candidate forward as far as its evidence allows, or rolls it back if its runs have gone
 * badly. Returns the stage changes.
 */
export async function advanceCandidate(
  deps: PromotionDeps,
  actor: string,
  id: string,
  signal?: AbortSignal,
): Promise<StageChange[]> {
  const moves: StageChange[] = [];
  for (;;) {
    const read = await requireCandidate(deps, deps.database, FULL_GRANT, id);
    const history = await readHistory(deps, deps.database, read);
    // Deciding can be slow, so it runs outside the lock, and the stage is checked again inside.
    const next =
      (await findEnding(deps, read, history)) ??
      (await decideNextStage(deps, read, history, signal));
    const isMade =
      next &&
      (await lockAndDecide(deps, id, async (tx, candidate) => {
        if (candidate.status !== read.status) return false;
        const made = (await findDisplacement(deps, tx, candidate, history)) ?? next;
        const make =
          { production: enterProduction, rolled_back: rollBack }[made.stage as string] ??
          moveCandidate;
        await make(deps, tx, actor, candidate, made);
        return moves.push(made);
      }));
    if (!isMade) return moves;
  }
}

/** Returns the stage change that ends a candidate whatever its canary says, if one applies. */
export async function findEnding(
  deps: PromotionDeps,
  candidate: Candidate,
  history: CandidateHistory,
): Promise<StageChange | undefined> {
  if (!hasStage(OPEN_STAGES, candidate)) return undefined;
  const displaced = await findDisplacement(deps, deps.database, candidate, history);
  const subject = getSubject(deps, candidate.body.kind);
  // An installed change has no live version left to compare with, and redaction edits the installed
  // copy itself.
  if (displaced || (subject.installer && candidate.status === "production")) return displaced;
  if (!isIntact(candidate))
    return { stage: "withdrawn", reason: "Words in it have been redacted." };

  const widening = candidate.status !== "verification" && (await subject.findWidening?.(candidate));
  const reason = (await subject.findObsolescence?.(candidate)) || widening;
  return reason ? { stage: "withdrawn", reason } : undefined;
}

/** Ends a candidate if what is live has changed under it. The owner's own installs always win. */
async function findDisplacement(
  deps: PromotionDeps,
  reader: Reader,
  candidate: Candidate,
  { checkpoint, moves }: CandidateHistory,
) {
  const live = await readLiveVersion(deps, reader, candidate);
  const { installed = live } = moves.at(-1) ?? {};
  if (installed !== live)
    return {
      stage: "replaced",
      reason: "The owner has installed another version, or removed it.",
    } as const;
  if (hasStage(TRIAL_STAGES, candidate) && checkpoint !== live)
    return {
      stage: "withdrawn",
      reason: "What it was measured against is no longer live.",
    } as const;
  return undefined;
}

async function decideNextStage(
  deps: PromotionDeps,
  candidate: Candidate,
  history: CandidateHistory,
  signal?: AbortSignal,
): Promise<StageChange | undefined> {
  const subject = getSubject(deps, candidate.body.kind);
  const { status } = candidate;
  if (status === "testing") {
    const { good, total } = countOutcomes(await subject.replayRuns(candidate, 0, signal));
    const reason =
      total > 0
        ? `It would have done in ${good} of ${total} earlier runs.`
        : "No earlier run had a use for it.";
    return { stage: good < subject.floor * total ? "failed" : "shadow", reason };
  }
  if (status === "approval") {
    const isApproved =
      deps.promotesReadOnlyMacros() && (await subject.isReadOnlyMacro?.(candidate));
    return isApproved
      ? { stage: "share", reason: "The policy approves macros that only read." }
      : undefined;
  }

  const canary = await evaluateCanary(deps, candidate, history, signal);
  if (canary?.result === "fail" && status === "shadow")
    return { stage: "failed", reason: "It failed in shadow.", canary };
  if (canary?.result === "fail")
    return { stage: "rolled_back", reason: "Its runs went worse than they may.", canary };
  if (canary?.result !== "pass" || status === "production") return undefined;
  return status === "shadow"
    ? { stage: "approval", reason: "It passed in shadow.", canary }
    : { stage: "production", reason: "Its runs went as well as the control's.", canary };
}
