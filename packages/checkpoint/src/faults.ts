import { defineFaults } from "@keelson/core-contracts";

export const checkpointFault = defineFaults({
  hold_not_found: "not_found",
  hold_waiting: "conflict",
  hold_closed: "conflict",
  allowance_not_found: "not_found",
  person_needed: "forbidden",
  policy_missing: "misconfigured",
});
