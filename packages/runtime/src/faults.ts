import { defineFaults } from "@keelson/core-contracts";

export const runtimeFault = defineFaults({
  webhook_failed: "unavailable",
  idempotency_key_reused: "conflict",
  idempotency_key_busy: "conflict",
  idempotency_answer_gone: "conflict",
  operation_not_found: "not_found",
  session_refused: "forbidden",
  link_invalid: "unauthenticated",
  runtime_closed: "unavailable",
  cancelled: "unavailable",
  config_invalid: "misconfigured",
  store_not_empty: "conflict",
  export_invalid: "invalid",
});
