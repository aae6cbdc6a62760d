import { defineFaults } from "@keelson/core-contracts";

export const gatewayFault = defineFaults({
  key_missing: "unauthenticated",
  signature_invalid: "unauthenticated",
  host_refused: "forbidden",
  origin_refused: "forbidden",
  form_refused: "forbidden",
  gateway_stopping: "unavailable",
  rate_limited: "exhausted",
  route_not_found: "not_found",
  port_unavailable: "unavailable",
});
