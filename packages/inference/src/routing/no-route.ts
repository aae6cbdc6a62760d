import { inferenceFault } from "../faults.js";
import type { RoutePlan, SkipReason } from "./plan.js";

const WHY: Readonly<Record<SkipReason, string>> = {
  api: "does not serve this API",
  model: "does not list this model",
  elsewhere: "does not hold the reply that this goes on from",
  not_local: "is not local, and the request is private",
  tools: "has a model that cannot call tools",
  context: "has too small a context",
  budget: "would go over a token budget",
  failing: "keeps failing, and is left alone for a while",
};

/** Builds the fault that explains why a plan has no route. */
export function buildNoRouteFault({ skipped }: RoutePlan) {
  const has = (wanted: SkipReason) => skipped.some(({ reason }) => reason === wanted);
  if (skipped.length === 0) {
    const advice = "Start the gateway with --upstream, or add providers to config.yaml.";
    return inferenceFault("model_missing", `No provider is configured. ${advice}`);
  }
  if (has("budget")) {
    const advice = "Try again later, or raise budgets in config.yaml.";
    return inferenceFault(
      "budget_exhausted",
      `This request would go over a token budget. ${advice}`,
    );
  }
  const reasons = skipped.map(({ route, reason }) => `${route} ${WHY[reason]}`).join("; ");
  return inferenceFault(
    has("failing") ? "model_unreachable" : "no_route",
    `No provider can take this request: ${reasons}.`,
  );
}
