import type { QueryPlan } from "../query/plan-query.js";
import type { EntryCandidate } from "./candidate.js";
import { applyPriors } from "./priors.js";
import { estimateScore } from "./score-by-words.js";

/** A candidate, with the summed weight of the query's terms that it is known to have. */
export interface WeighedCandidate {
  readonly entry: EntryCandidate;
  readonly weight: number;
}

/** Ranks by an estimate that needs only the postings and each entry's labels. */
export function rankRoughly(plan: QueryPlan, candidates: readonly WeighedCandidate[]) {
  const rough = candidates.map(({ entry, weight }) => ({
    entry,
    score: estimateScore(plan, entry, weight),
  }));
  const best = rough.reduce((most, { score }) => Math.max(most, score), 1e-9);
  return rough
    .map(({ entry, score }) => ({ seq: entry.seq, score: applyPriors(plan, entry, score / best) }))
    .sort((a, b) => b.score - a.score || b.seq - a.seq);
}

/** Whether `count` of the candidates would rank above any further one of this weight, however short or well said. */
export function isOutranked(
  plan: QueryPlan,
  weight: number,
  candidates: readonly WeighedCandidate[],
  count: number,
): boolean {
  // Only a period can raise a score. Every other prior lowers it.
  if (plan.periods.length > 0) return false;
  const most = estimateScore(plan, { term_count: 0 }, weight);
  const above = candidates.filter(
    (one) => applyPriors(plan, one.entry, estimateScore(plan, one.entry, one.weight)) > most,
  );
  return above.length >= count;
}
