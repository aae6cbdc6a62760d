import { defineFaults } from "@keelson/core-contracts";

export const inferenceFault = defineFaults({
  model_unreachable: "unavailable",
  model_refused: "unavailable",
  model_reply_invalid: "unavailable",
  script_exhausted: "misconfigured",
});
