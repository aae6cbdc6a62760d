import { defineFaults } from "@keelson/core-contracts";

export const learningFault = defineFaults({
  macro_not_found: "not_found",
  suggestion_unreadable: "unavailable",
  macro_demoted: "conflict",
});
