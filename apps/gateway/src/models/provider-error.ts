import type { Fault, FaultKind } from "@keelson/core-contracts";
import { toHttpStatus } from "../problem.js";

const TYPES: Partial<Record<FaultKind, string>> = {
  unauthenticated: "authentication_error",
  forbidden: "permission_error",
  not_found: "not_found_error",
  too_large: "request_too_large",
  exhausted: "rate_limit_error",
  misconfigured: "api_error",
  unavailable: "api_error",
  internal: "api_error",
};

/**
 * Writes a fault in a form that both OpenAI's and Anthropic's clients read. Those clients retry a
 * 409, a 429 or a 503 unless `x-should-retry` is false.
 */
export function toProviderError(fault: Fault): Response {
  const { kind, code, message } = fault;
  const mayPass = kind === "unavailable" || kind === "internal" || code === "rate_limited";
  return Response.json(
    { type: "error", error: { type: TYPES[kind] ?? "invalid_request_error", code, message } },
    { status: toHttpStatus(fault), headers: mayPass ? {} : { "x-should-retry": "false" } },
  );
}
