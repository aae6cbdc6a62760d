import type { Transaction } from "@keelson/database";
import type { Candidate } from "./candidate.js";
import type { PromotionDeps } from "./deps.js";
import { areRivals, candidatesAt, dossierOf, liveFor, type Move, move } from "./dossier.js";

type Why = Omit<Move, "stage">;

export async function enterProduction(
  deps: PromotionDeps,
  tx: Transaction,
  actor: string,
  candidate: Candidate,
  why: Why,
) {
  const { shelf } = deps.subjects[candidate.body.kind];
  for (const earlier of await candidatesAt(deps, ["production"], { reader: tx }))
    if (areRivals(earlier, candidate))
      await move(deps, tx, actor, earlier, {
        stage: "replaced",
        reason: `${candidate.id} has taken its place.`,
      });
  await shelf?.install(tx, candidate);
  const installed = await shelf?.current(tx, candidate);
  await move(deps, tx, actor, candidate, { ...why, stage: "production", installed });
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
  why: Why,
) {
  const { shelf } = deps.subjects[candidate.body.kind];
  const { checkpoint = "none", moves } = await dossierOf(deps, tx, candidate);
  const isInstalled = moves.at(-1)?.installed === (await liveFor(deps, tx, candidate));
  await move(deps, tx, actor, candidate, { ...why, stage: "rolled_back" });
  if (candidate.status !== "production") return;

  if (shelf && !isInstalled) return;

  await shelf?.restore(tx, candidate, checkpoint);
  for (const earlier of await candidatesAt(deps, ["replaced"], { reader: tx })) {
    const { installed = earlier.id } =
      (await dossierOf(deps, tx, earlier)).moves.findLast(({ stage }) => stage === "production") ??
      {};
    if (!areRivals(earlier, candidate) || installed !== checkpoint) continue;
    const reason = `${candidate.id} was rolled back.`;
    await move(deps, tx, actor, earlier, {
      stage: "production",
      reason,
      installed: await shelf?.current(tx, earlier),
    });
  }
}
