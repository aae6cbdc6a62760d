import { defineFaults } from "@keelson/core-contracts";

export const runFault = defineFaults({
  model_not_configured: "misconfigured",
  outcome_unknown: "conflict",
  run_erased: "conflict",
  run_paused: "conflict",
  run_cancelled: "conflict",
  run_ended: "conflict",
  run_not_found: "not_found",
});

export const createNoModelFault = () =>
  runFault(
    "model_not_configured",
    "No model is configured. Set model in config.yaml, or see a scripted one with: keelson demo",
  );

export const createErasedFault = (runId: string) =>
  runFault("run_erased", `Run ${runId} has been redacted, so it cannot go on.`);
