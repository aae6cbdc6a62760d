import { defineFaults } from "@keelson/core-contracts";

/** Builds a fault with one of this package's codes. */
export const inferenceFault = defineFaults({
  model_unreachable: "unavailable",
  model_silent: "unavailable",
  model_refused: "unavailable",
  /** The request itself is at fault, so a retry will not help. */
  model_input_refused: "unavailable",
  model_reply_invalid: "unavailable",
  budget_exhausted: "exhausted",
  no_route: "invalid",
  endpoint_invalid: "misconfigured",
  model_missing: "misconfigured",
  script_exhausted: "misconfigured",
});
