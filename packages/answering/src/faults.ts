import { defineFaults } from "@keelson/core-contracts";

export const historyFault = defineFaults({
  app_denied: "forbidden",
  schema_invalid: "invalid",
  schema_changed: "conflict",
  schema_unknown: "invalid",
  schema_too_slow: "invalid",
  event_invalid: "invalid",
  citation_not_found: "invalid",
  event_not_found: "not_found",
  field_not_searchable: "invalid",
  search_too_slow: "invalid",
});
