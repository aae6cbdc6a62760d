import { defineFaults } from "@keelson/core-contracts";

export const entityFault = defineFaults({
  key_invalid: "unauthenticated",
  key_not_found: "not_found",
  grant_exceeded: "forbidden",
});
