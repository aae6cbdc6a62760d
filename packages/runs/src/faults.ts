import { defineFaults } from "@keelson/core-contracts";

/** Builds a fault with one of this package's codes. */
export const runFault = defineFaults({
  model_not_configured: "misconfigured",
  outcome_unknown: "conflict",
  run_erased: "conflict",
  run_paused: "conflict",
  run_cancelled: "conflict",
  run_ended: "conflict",
  run_not_found: "not_found",
});

/** Builds the fault for work that needs a model when none is configured. */
export const createNoModelFault = () =>
  runFault(
    "model_not_configured",
    "No model is configured. Set model in config.yaml, or see a scripted one with: keelson demo",
  );

export const createErasedFault = (runId: string) =>
  runFault("run_erased", `Run ${runId} has been redacted, so it cannot go on.`);
