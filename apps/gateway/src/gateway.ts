import { setMaxListeners } from "node:events";
import {
  coreFault,
  isRejection,
  parse,
  requirePermission,
  requireTrusted,
} from "@keelson/core-contracts";
import { answerHttp } from "@keelson/mcp";
import type { Keelson } from "@keelson/runtime";
import { Hono } from "hono";
import { methodNotAllowed } from "hono/method-not-allowed";
import { buildAgentCard } from "./a2a/agent-card.js";
import { createConsole } from "./console/console.js";
import { ROOT } from "./console/page.js";
import { createDiscordEndpoint } from "./discord/endpoint.js";
import type { GatewayEnv } from "./env.js";
import { gatewayFault } from "./faults.js";
import { checkHeaders, ProjectHeader } from "./guards/check-headers.js";
import { checkHost } from "./guards/check-host.js";
import { identifyCaller } from "./guards/identify-caller.js";
import { limitRate } from "./guards/rate-limit.js";
import { readInput } from "./guards/read-input.js";
import { readCloudEvents } from "./history/cloud-events.js";
import { createLiveFeed } from "./history/live-feed.js";
import { createModelHandler } from "./models/model-handler.js";
import { isModelRoute, MODEL_ROUTES } from "./models/model-routes.js";
import { toProviderError } from "./models/provider-error.js";
import { buildOpenApiDocument } from "./openapi.js";
import { routes } from "./operations/routes.js";
import type { GatewayOptions } from "./options.js";
import { refuseMethod, toClientFault, toProblemResponse } from "./problem.js";
import { createMetrics } from "./telemetry/metrics.js";
import { observeRequests } from "./telemetry/observe.js";

/** A fetch-style handler, which `listen` or a server of your own can serve. */
export type Gateway = (request: Request) => Response | Promise<Response>;

/**
 * Serves a runtime over HTTP: the model proxy, every operation, MCP, A2A, Discord's interactions
 * and the console. It opens no port.
 */
export function createGateway(keelson: Keelson, options: GatewayOptions): Gateway {
  const app = createApp(keelson, options);
  return (request) => app.fetch(request);
}

export function createApp(keelson: Keelson, options: GatewayOptions) {
  const { version, project, hosts, stopping, tracer, onServed, onError } = options;
  const { requestsPerMinute = 60_000, now = Date.now } = options;
  const app = new Hono<GatewayEnv>();
  const metrics = createMetrics();
  if (options.cutOff) setMaxListeners(0, options.cutOff);

  const observers = [metrics.observer, ...(onServed ? [onServed] : [])];
  if (tracer) {
    // Only a gateway that traces loads OpenTelemetry. Requests wait for it, so that each gets a span.
    const loaded = import("./telemetry/spans.js").then(({ createSpanObserver }) => {
      observers.push(createSpanObserver(tracer));
    }, onError);
    app.use((_, next) => loaded.then(next));
  }

  app.use(observeRequests(observers, onError));
  app.use(checkHost(hosts));
  app.use(methodNotAllowed({ app, onMethodNotAllowed: (_, allowed) => refuseMethod(allowed) }));
  app.get("/healthz", (context) => context.json({ ok: true }));
  app.get("/readyz", async (context) => {
    const ready = !stopping?.aborted && (await keelson.host.isReachable());
    return context.json({ ready }, ready ? 200 : 503);
  });
  app.get("/openapi.json", (context) => context.json(buildOpenApiDocument(version)));

  app.get("/.well-known/agent-card.json", (context) =>
    context.json(buildAgentCard(context.req.raw, version)),
  );

  app.post("/discord/:channel", createDiscordEndpoint(keelson, options));

  app.route(ROOT, createConsole(keelson, options));

  const guards = [
    identifyCaller(keelson, project),
    limitRate(requestsPerMinute, now),
    checkHeaders,
  ] as const;
  for (const guarded of ["/v1/*", "/mcp", "/a2a", "/metrics"]) app.use(guarded, ...guards);
  app.get("/metrics", (context) => {
    const { caller } = context.var;
    requireTrusted(caller);
    if (caller.onBehalfOf)
      throw coreFault(
        "scope_denied",
        "The metrics count every customer's requests. Name no end user.",
      );
    return metrics.respond(caller.grant.projects);
  });

  for (const route of MODEL_ROUTES)
    app.on(route.method, route.path, createModelHandler(keelson, route, options));

  // The server has no sessions and sends nothing unasked. MCP has a server say so by answering 405
  // to any method but POST.
  app.post("/mcp", async ({ req, var: { caller } }) =>
    answerHttp(keelson, req.raw, { version, onError, caller, body: await readInput(req.raw) }),
  );

  app.post("/a2a", async ({ req, var: { caller } }) => {
    const { answerA2a } = await import("./a2a/answer-a2a.js");
    return answerA2a(keelson, req.raw, { caller, version });
  });

  app.post("/v1/events", async (context) => {
    const [{ req }, { caller }] = [context, context.var];
    requirePermission(caller, "events:write");
    const { "x-keelson-project": project } = parse(ProjectHeader, req.header());
    return context.json(
      await keelson.as(caller).eventsAdd({ project, events: await readCloudEvents(req.raw) }),
    );
  });
  app.get("/v1/events/stream", createLiveFeed(keelson, options));

  for (const { path, operation } of routes) {
    app.post(path, async (context) => {
      const { req } = context;
      const input = await readInput(req.raw);
      const options = { signal: req.raw.signal, idempotencyKey: req.header("idempotency-key") };
      const output = await keelson.host.invoke(context.var.caller, operation.name, input, options);
      return context.json(output, isRejection(output) ? 403 : 200);
    });
  }

  app.notFound(({ req: { method, path } }) => {
    const advice = path.startsWith("/v1/events")
      ? "POST reports to /v1/events, and searches at /v1/events/search."
      : "A model's base URL ends in /v1 for OpenAI's client, and without it for Anthropic's. /openapi.json lists the routes.";
    const message = `There is no route ${method} ${path}. ${advice}`;
    // The providers' clients show only this field.
    return toProblemResponse(gatewayFault("route_not_found", message), { error: { message } });
  });
  app.onError((error, context) => {
    const { retryAfter } = context.var;
    const fault = toClientFault(context, error, onError, "See the gateway's log.");
    const response = isModelRoute(context) ? toProviderError(fault) : toProblemResponse(fault);
    if (retryAfter) response.headers.set("retry-after", `${retryAfter}`);
    return response;
  });
  return app;
}
