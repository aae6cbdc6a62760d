import { defineFaults } from "@keelson/core-contracts/internal";

export const executionFault = defineFaults({
  model_not_configured: "misconfigured",
  credential_refused: "invalid",
  not_installed: "not_found",
  plan_invalid: "unavailable",
  outcome_unknown: "conflict",
  run_erased: "conflict",
  run_paused: "conflict",
  run_cancelled: "conflict",
  run_ended: "conflict",
  run_not_found: "not_found",
});

export const noModel = () =>
  executionFault(
    "model_not_configured",
    "No model is configured. Set model in config.yaml, or see a scripted one with: keelson demo",
  );
