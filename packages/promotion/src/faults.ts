import { defineFaults } from "@keelson/core-contracts";

export const promotionFault = defineFaults({
  candidate_not_found: "not_found",
  stage_mismatch: "conflict",
  approver_required: "forbidden",
});
