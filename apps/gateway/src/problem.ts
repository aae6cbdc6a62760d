import { STATUS_CODES } from "node:http";
import type { Fault, FaultKind } from "@keelson/core-contracts";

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

export const statusOf = ({ kind }: Pick<Fault, "kind">) => STATUSES[kind];

/** A fault as RFC 9457 problem details, with its code beside them. */
export function problem({ kind, code, message }: Fault, more?: object): Response {
  const status = STATUSES[kind];
  const headers = {
    "content-type": "application/problem+json",
    ...(status === 401 && { "www-authenticate": "Bearer" }),
  };
  const body = { title: STATUS_CODES[status], status, code, detail: message, ...more };
  return new Response(JSON.stringify(body), { status, headers });
}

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
