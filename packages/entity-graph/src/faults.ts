import { defineFaults } from "@keelson/core-contracts";

export const entityFault = defineFaults({
  key_invalid: "unauthenticated",
  key_not_found: "not_found",
  key_revoked: "conflict",
  grant_exceeded: "forbidden",
  access_lost: "forbidden",
  person_missing: "unauthenticated",
  request_replayed: "conflict",
  entity_not_found: "not_found",
  entity_ambiguous: "conflict",
  entity_change_refused: "conflict",
  identifier_taken: "conflict",
  channel_not_found: "not_found",
  channel_closed: "forbidden",
  channel_change_refused: "conflict",
});
