import { STATUS_CODES } from "node:http";
import { coreFault, Fault, type FaultKind } from "@keelson/core-contracts";
import type { Context } from "hono";
import type { GatewayEnv } from "./env.js";

const STATUSES: Readonly<Record<FaultKind, number>> = {
  invalid: 400,
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  exhausted: 429,
  internal: 500,
  misconfigured: 503,
  unavailable: 503,
};

export const toHttpStatus = ({ kind }: Pick<Fault, "kind">) => STATUSES[kind];

export const isClientSafe = (error: unknown): error is Fault =>
  error instanceof Fault && error.kind !== "internal";

/**
 * Returns the fault to send to the client. An error that is not safe to show goes to `onError`, and
 * the client gets the message `instead`.
 */
export function toClientFault(
  context: Context<GatewayEnv>,
  error: unknown,
  onError: (error: unknown) => void,
  instead: string,
): Fault {
  if (!isClientSafe(error) && !context.req.raw.signal.aborted) onError(error);
  const fault = isClientSafe(error) ? error : coreFault("internal_error", instead);
  context.set("fault", fault.code);
  return fault;
}

/** A fault as RFC 9457 problem details, with its code beside them. */
export function toProblemResponse({ kind, code, message }: Fault, more?: object): Response {
  const headers = kind === "unauthenticated" ? { "www-authenticate": "Bearer" } : undefined;
  return buildProblemResponse(STATUSES[kind], { code, detail: message, ...more }, headers);
}

export function refuseMethod(allowed: readonly string[]): Response {
  const allow = allowed.join(", ");
  return buildProblemResponse(
    405,
    { code: "method_not_allowed", detail: `This route takes ${allow}.` },
    { allow },
  );
}

const buildProblemResponse = (status: number, body: object, headers?: Record<string, string>) =>
  new Response(JSON.stringify({ title: STATUS_CODES[status], status, ...body }), {
    status,
    headers: { "content-type": "application/problem+json", ...headers },
  });

export const PROBLEM_SCHEMA = {
  type: "object",
  required: ["title", "status", "code", "detail"],
  properties: {
    title: { type: "string" },
    status: { type: "integer" },
    code: { type: "string", description: "Branch on this. The detail may be reworded." },
    detail: { type: "string" },
  },
};
