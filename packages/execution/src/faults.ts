import { defineFaults } from "@keelson/core-contracts";

export const executionFault = defineFaults({
  model_not_configured: "misconfigured",
  outcome_unknown: "conflict",
  run_erased: "conflict",
  run_paused: "conflict",
  run_cancelled: "conflict",
  run_ended: "conflict",
  run_not_found: "not_found",
});
