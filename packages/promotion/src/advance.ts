import { codeOf, FULL_GRANT } from "@keelson/core-contracts/internal";
import type { Reader } from "@keelson/database";
import { tallyOf } from "./canary/bounds.js";
import { observe } from "./canary/observe.js";
import { type Candidate, isAt, isIntact, Kind, OPEN, UNDER_WAY } from "./candidate.js";
import type { PromotionDeps } from "./deps.js";
import {
  candidatesAt,
  type Dossier,
  deciding,
  dossierOf,
  liveFor,
  type Move,
  move,
  requireCandidate,
} from "./dossier.js";
import { enterProduction, rollBack } from "./production.js";
import { isOf, propose } from "./request.js";

/**
 * Advances every open candidate, then proposes each draft that a subject offers for the first time.
 * A failure does not hold up the other candidates: the first error is thrown at the end.
 */
export async function advanceAll(deps: PromotionDeps, actor: string, signal?: AbortSignal) {
  const moves: (Move & { id: string })[] = [];
  const errors: unknown[] = [];
  async function attempt(idOf: () => Promise<string>) {
    try {
      const id = await idOf();
      moves.push(...(await advance(deps, actor, id, signal)).map((one) => ({ ...one, id })));
    } catch (error) {
      // `stage_mismatch` means that another process has moved the candidate first.
      if (codeOf(error) !== "stage_mismatch") errors.push(error);
    }
  }

  for (const { id } of await candidatesAt(deps, OPEN)) await attempt(async () => id);
  const known = await candidatesAt(deps, undefined);
  for (const kind of Kind.options) {
    for (const drafted of (await deps.subjects[kind].unprompted?.()) ?? []) {
      const same = known.findLast((one) => isOf(one, kind, drafted));
      // A candidate that was stored but never reached the gate, as after a crash, is proposed
      // again.
      const isUnasked =
        same?.status === "verification" && !(await dossierOf(deps, deps.database, same)).request;
      if (!same || isUnasked) await attempt(() => propose(deps, actor, kind, drafted, signal));
    }
  }
  if (errors.length > 0) throw errors[0];
  return moves;
}

/**
 * Moves a candidate forward as far as its evidence allows, or rolls it back if its runs have gone
 * badly. Returns the stage changes.
 */
export async function advance(
  deps: PromotionDeps,
  actor: string,
  id: string,
  signal?: AbortSignal,
): Promise<Move[]> {
  const moves: Move[] = [];
  for (;;) {
    const read = await requireCandidate(deps, deps.database, FULL_GRANT, id);
    const dossier = await dossierOf(deps, deps.database, read);
    // Deciding can be slow, so it runs outside the lock, and the stage is checked again inside.
    const next =
      (await endOf(deps, read, dossier)) ?? (await stepFrom(deps, read, dossier, signal));
    const isMade =
      next &&
      (await deciding(deps, id, async (tx, candidate) => {
        if (candidate.status !== read.status) return false;
        const made = (await displacementOf(deps, tx, candidate, dossier)) ?? next;
        const make =
          { production: enterProduction, rolled_back: rollBack }[made.stage as string] ?? move;
        await make(deps, tx, actor, candidate, made);
        return moves.push(made);
      }));
    if (!isMade) return moves;
  }
}

/** Returns the stage change that ends a candidate whatever its canary says, if one applies. */
export async function endOf(
  deps: PromotionDeps,
  candidate: Candidate,
  dossier: Dossier,
): Promise<Move | undefined> {
  if (!isAt(OPEN, candidate)) return undefined;
  const displaced = await displacementOf(deps, deps.database, candidate, dossier);
  const subject = deps.subjects[candidate.body.kind];
  // An installed change has no live version left to compare with, and redaction edits the installed
  // copy itself.
  if (displaced || (subject.shelf && candidate.status === "production")) return displaced;
  if (!isIntact(candidate))
    return { stage: "withdrawn", reason: "Words in it have been redacted." };

  const widening = candidate.status !== "verification" && (await subject.widening(candidate));
  const reason = (await subject.obsolescence?.(candidate)) || widening;
  return reason ? { stage: "withdrawn", reason } : undefined;
}

/** Ends a candidate if what is live has changed under it. The owner's own installs always win. */
async function displacementOf(
  deps: PromotionDeps,
  reader: Reader,
  candidate: Candidate,
  { checkpoint, moves }: Dossier,
) {
  const live = await liveFor(deps, reader, candidate);
  const { installed = live } = moves.at(-1) ?? {};
  if (installed !== live)
    return {
      stage: "replaced",
      reason: "The owner has installed another version, or removed it.",
    } as const;
  if (isAt(UNDER_WAY, candidate) && checkpoint !== live)
    return {
      stage: "withdrawn",
      reason: "What it was measured against is no longer live.",
    } as const;
  return undefined;
}

async function stepFrom(
  deps: PromotionDeps,
  candidate: Candidate,
  dossier: Dossier,
  signal?: AbortSignal,
): Promise<Move | undefined> {
  const subject = deps.subjects[candidate.body.kind];
  const { status } = candidate;
  if (status === "testing") {
    const { good, total } = tallyOf(await subject.rehearse(candidate, 0, signal));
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

  const canary = await observe(deps, candidate, dossier, signal);
  if (canary?.result === "fail" && status === "shadow")
    return { stage: "failed", reason: "It failed in shadow.", canary };
  if (canary?.result === "fail")
    return { stage: "rolled_back", reason: "Its runs went worse than they may.", canary };
  if (canary?.result !== "pass" || status === "production") return undefined;
  return status === "shadow"
    ? { stage: "approval", reason: "It passed in shadow.", canary }
    : { stage: "production", reason: "Its runs went as well as the control's.", canary };
}
