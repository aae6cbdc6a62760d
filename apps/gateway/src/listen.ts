import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { getErrorCode, pause } from "@keelson/core-contracts";
import { gatewayFault } from "./faults.js";
import type { Gateway } from "./gateway.js";

/** A server that `listen` has started. */
export interface Listening {
  readonly url: string;
  /** Stops accepting connections, and gives requests under way `graceMs` (5,000 by default) before cutting them off. */
  close(graceMs?: number): Promise<void>;
}

/** The settings of `listen`. */
export interface ListenOptions {
  /** 127.0.0.1 by default. */
  readonly host?: string;
  /** Lets hono replace the global `Request` and `Response` with quicker ones. */
  readonly ownsProcess?: boolean;
}

/** Serves a gateway on a port with Node's HTTP server. Port 0 picks a free port. */
export async function listen(
  gateway: Gateway,
  port: number,
  { host = "127.0.0.1", ownsProcess = false }: ListenOptions = {},
): Promise<Listening> {
  const server = createServer(getRequestListener(gateway, { overrideGlobalObjects: ownsProcess }));
  await once(server.listen(port, host), "listening").catch((cause) => {
    const trouble =
      getErrorCode(cause) === "EADDRINUSE"
        ? "is in use"
        : `cannot be used on ${host} (${getErrorCode(cause)})`;
    throw gatewayFault("port_unavailable", `Port ${port} ${trouble}. Choose another.`, { cause });
  });

  // This is longer than load balancers keep an idle connection, or they would sometimes reuse one that is closing.
  server.keepAliveTimeout = 65_000;

  const { address, family, port: bound } = server.address() as AddressInfo;
  return {
    url: `http://${family === "IPv6" ? `[${address}]` : address}:${bound}`,
    async close(graceMs = 5000) {
      const closed = new AbortController();
      server.close(() => closed.abort());
      for (let waited = 0; waited < graceMs && !closed.signal.aborted; waited += 50) {
        // A keep-alive connection stays open after its last answer.
        server.closeIdleConnections();
        await pause(50, closed.signal);
      }
      server.closeAllConnections();
    },
  };
}
