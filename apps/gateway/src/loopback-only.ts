import type { MiddlewareHandler } from "hono";
import { gatewayFault } from "./faults.js";

const LOOPBACK_NAMES = ["localhost", "127.0.0.1", "[::1]"];

/** A web page can reach loopback: directly, which sets Origin, or by DNS rebinding, which sets Host. */
export const loopbackOnly: MiddlewareHandler = (context, next) => {
  const url = new URL(context.req.url);
  if (!LOOPBACK_NAMES.includes(url.hostname)) {
    throw gatewayFault("host_refused", "The Host header must be localhost or 127.0.0.1.");
  }
  const origin = context.req.header("origin");
  if (origin !== undefined && origin !== url.origin) {
    throw gatewayFault("origin_refused", "Pages from another origin may not call the gateway.");
  }
  return next();
};
