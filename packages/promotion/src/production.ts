import type { Transaction } from "@keelson/database";
import type { Candidate } from "./candidate.js";
import {
  hasSameTarget,
  listCandidates,
  moveCandidate,
  readHistory,
  readLiveVersion,
  type StageChange,
} from "./candidate-store.js";
import { getSubject, type PromotionDeps } from "./deps.js";

type StageReason = Omit<StageChange, "stage">;

export async function enterProduction(
  deps: PromotionDeps,
  tx: Transaction,
  actor: string,
  candidate: Candidate,
  why: StageReason,
) {
  const { installer } = getSubject(deps, candidate.body.kind);
  for (const earlier of await listCandidates(deps, ["production"], { reader: tx }))
    if (hasSameTarget(earlier, candidate))
      await moveCandidate(deps, tx, actor, earlier, {
        stage: "replaced",
        reason: `${candidate.id} has taken its place.`,
      });
  await installer?.install(tx, candidate);
  const installed = await installer?.current(tx, candidate);
  await moveCandidate(deps, tx, actor, candidate, { ...why, stage: "production", installed });
}

/**
 * Restores what was live before the candidate. A version that the owner has installed since is
 * never overwritten.
 */
export async function rollBack(
  deps: PromotionDeps,
  tx: Transaction,
  actor: string,
  candidate: Candidate,
  why: StageReason,
) {
  const { installer } = getSubject(deps, candidate.body.kind);
  const { checkpoint = "none", moves } = await readHistory(deps, tx, candidate);
  const isInstalled = moves.at(-1)?.installed === (await readLiveVersion(deps, tx, candidate));
  await moveCandidate(deps, tx, actor, candidate, { ...why, stage: "rolled_back" });
  if (candidate.status !== "production") return;

  if (installer && !isInstalled) return;

  await installer?.restore(tx, candidate, checkpoint);
  for (const earlier of await listCandidates(deps, ["replaced"], { reader: tx })) {
    const { installed = earlier.id } =
      (await readHistory(deps, tx, earlier)).moves.findLast(
        ({ stage }) => stage === "production",
      ) ?? {};
    if (!hasSameTarget(earlier, candidate) || installed !== checkpoint) continue;
    const reason = `${candidate.id} was rolled back.`;
    await moveCandidate(deps, tx, actor, earlier, {
      stage: "production",
      reason,
      installed: await installer?.current(tx, earlier),
    });
  }
}
