import { isIP } from "node:net";
import type { MiddlewareHandler } from "hono";
import { gatewayFault } from "../faults.js";

const LOOPBACK_NAMES = ["localhost", "127.0.0.1", "[::1]"];

/**
 * Refuses requests from other sites' pages. A page can reach a private address directly, which sets
 * Origin, or by DNS rebinding, which sets Host. With `names`, any IP address is accepted as the
 * Host too, since health probes use one and rebinding needs a name.
 */
export function checkHost(names?: readonly string[]): MiddlewareHandler {
  const given = (names ?? []).map((name) => name.toLowerCase());
  const allowed = new Set([...LOOPBACK_NAMES, ...given]);
  return (context, next) => {
    const { hostname, host } = new URL(context.req.url);
    if (!allowed.has(hostname) && !(names && isIP(hostname.replace(/^\[|\]$/g, "")))) {
      throw gatewayFault(
        "host_refused",
        "The Host header must be localhost, or a name given to serve with --allow-host.",
      );
    }
    // Behind a proxy that ends TLS, a page's scheme is not the request's, and its host and port need not be.
    const origin = context.req.header("origin");
    const own = [`http://${host}`, `https://${host}`, ...given.map((name) => `https://${name}`)];
    if (origin !== undefined && !own.includes(origin)) {
      throw gatewayFault("origin_refused", "Pages from another origin may not call the gateway.");
    }
    return next();
  };
}
