import { defineFaults } from "@keelson/core-contracts";

export const entityFault = defineFaults({
  key_invalid: "unauthenticated",
  key_not_found: "not_found",
  key_revoked: "conflict",
  grant_exceeded: "forbidden",
});
