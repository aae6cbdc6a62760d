import { type Caller, coreFault, Fault, isRejection } from "@keelson/core-contracts";
import { answerHttp } from "@keelson/mcp";
import type { Keelson } from "@keelson/runtime";
import { Hono, type HonoRequest } from "hono";
import { gatewayFault } from "./faults.js";
import { loopbackOnly } from "./loopback-only.js";
import { openApiDocument } from "./operations/openapi.js";
import { readInput } from "./operations/read-input.js";
import { routes } from "./operations/routes.js";
import { problem } from "./problem.js";

export interface GatewayOptions {
  readonly version: string;
  /** The project for requests that name none, in place of `default`. */
  readonly project?: string;
  /** Hears of failures whose details a client should not read. */
  readonly onError: (error: unknown) => void;
}

export type Gateway = (request: Request) => Response | Promise<Response>;

export function createGateway(
  keelson: Keelson,
  { version, project, onError }: GatewayOptions,
): Gateway {
  const app = new Hono<{ Variables: { caller: Caller } }>();

  app.use(loopbackOnly);
  app.get("/healthz", (context) => context.json({ ok: true }));
  app.get("/openapi.json", (context) => context.json(openApiDocument(version)));

  // The key comes first, so that a stranger's body is never read.
  for (const guarded of ["/v1/*", "/mcp"]) {
    app.use(guarded, async (context, next) => {
      const caller = await keelson.authenticate(keyOf(context.req));
      context.set("caller", { ...caller, workplace: { project, excluded: false } });
      await next();
      context.header("cache-control", "no-store");
    });
  }

  app.post("/mcp", async ({ req: { raw: request }, var: { caller } }) =>
    answerHttp(keelson, request, { version, onError, caller, body: await readInput(request) }),
  );
  // Nothing is sent unasked and there are no sessions, which the protocol has a server say this way.
  app.all("/mcp", (context) => context.body(null, 405, { allow: "POST" }));

  for (const { path, operation } of routes) {
    app.post(path, async (context) => {
      const request = context.req.raw;
      const input = await readInput(request);
      const options = { signal: request.signal };
      const output = await keelson.invoke(context.var.caller, operation.name, input, options);
      return context.json(output, isRejection(output) ? 403 : 200);
    });
  }

  app.notFound(({ req: { method, path } }) => {
    const advice = "Operations take POST, and /openapi.json lists them.";
    return problem(
      gatewayFault("route_not_found", `There is no route ${method} ${path}. ${advice}`),
    );
  });
  app.onError((error) => {
    if (error instanceof Fault && error.kind !== "internal") return problem(error);
    onError(error);
    return problem(coreFault("internal_error", "See the gateway's log."));
  });
  return (request) => app.fetch(request);
}

function keyOf(request: HonoRequest): string {
  const bearer = /^Bearer +(\S+)$/i.exec(request.header("authorization") ?? "")?.[1];
  const key = bearer ?? request.header("x-api-key");
  if (key) return key;
  throw gatewayFault("key_missing", "Send a key, as Authorization: Bearer KEY or as x-api-key.");
}
