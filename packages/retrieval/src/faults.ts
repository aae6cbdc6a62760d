import { defineFaults } from "@keelson/core-contracts";

export const retrievalFault = defineFaults({
  pgvector_missing: "misconfigured",
  vectors_invalid: "unavailable",
});
