import { setMaxListeners } from "node:events";
import { isRejection, parse, requirePermission, requireTrusted } from "@keelson/core-contracts";
import { answerHttp } from "@keelson/mcp";
import type { Keelson } from "@keelson/runtime";
import type { Tracer } from "@opentelemetry/api";
import { Hono } from "hono";
import { methodNotAllowed } from "hono/method-not-allowed";
import { agentCard } from "./a2a/agent-card.js";
import { createConsole } from "./console/console.js";
import { ROOT } from "./console/visit.js";
import { discordEndpoint } from "./discord/endpoint.js";
import type { Env } from "./env.js";
import { gatewayFault } from "./faults.js";
import { identify } from "./guards/identify.js";
import { InProject, ownHeaders } from "./guards/own-headers.js";
import { ownHost } from "./guards/own-host.js";
import { rateLimit } from "./guards/rate-limit.js";
import { readInput } from "./guards/read-input.js";
import { cloudEventsIn } from "./history/cloud-events.js";
import { liveFeed } from "./history/live-feed.js";
import { isModelRoute, MODEL_ROUTES } from "./models/model-routes.js";
import { providerError } from "./models/provider-error.js";
import { relay } from "./models/relay.js";
import { openApiDocument } from "./openapi.js";
import { routes } from "./operations/routes.js";
import { faultFor, problem, wrongMethod } from "./problem.js";
import { createMetrics } from "./telemetry/metrics.js";
import { observe, type Served } from "./telemetry/observe.js";
import { spansFor } from "./telemetry/spans.js";

export interface GatewayOptions {
  readonly version: string;
  /** The project for requests that name none, in place of `default`. */
  readonly project?: string;
  /** The names by which it is reached, beside loopback's. With a list, even an empty one, so is any IP address. */
  readonly hosts?: readonly string[];
  /** For each key. 60,000 by default. */
  readonly requestsPerMinute?: number;
  /** Once it aborts, `/readyz` says to send no more. */
  readonly stopping?: AbortSignal;
  /** Once it aborts, each stream under way ends with an error. */
  readonly cutOff?: AbortSignal;
  /** Where late answers to Discord go, in place of its own API. */
  readonly discordApi?: string;
  readonly tracer?: Tracer;
  readonly onServed?: (served: Served) => void;
  /** Hears of failures whose details a client should not read. */
  readonly onError: (error: unknown) => void;
  readonly now?: () => number;
}

export type Gateway = (request: Request) => Response | Promise<Response>;

export function createGateway(keelson: Keelson, options: GatewayOptions): Gateway {
  const app = createApp(keelson, options);
  return (request) => app.fetch(request);
}

export function createApp(keelson: Keelson, options: GatewayOptions) {
  const {
    version,
    project,
    hosts,
    requestsPerMinute = 60_000,
    stopping,
    tracer,
    onServed,
    onError,
    now = Date.now,
  } = options;
  const app = new Hono<Env>();
  const metrics = createMetrics();
  if (options.cutOff) setMaxListeners(0, options.cutOff);

  app.use(
    observe(
      [metrics.observer, ...(onServed ? [onServed] : []), ...(tracer ? [spansFor(tracer)] : [])],
      onError,
    ),
  );
  app.use(ownHost(hosts));
  app.use(methodNotAllowed({ app, onMethodNotAllowed: (_, allowed) => wrongMethod(allowed) }));
  app.get("/healthz", (context) => context.json({ ok: true }));
  app.get("/readyz", async (context) => {
    const ready = !stopping?.aborted && (await keelson.host.isReachable());
    return context.json({ ready }, ready ? 200 : 503);
  });
  app.get("/openapi.json", (context) => context.json(openApiDocument(version)));

  app.get("/.well-known/agent-card.json", (context) =>
    context.json(agentCard(context.req.raw, version)),
  );

  app.post("/discord/:channel", discordEndpoint(keelson, options));

  app.route(ROOT, createConsole(keelson, options));

  const guards = [
    identify(keelson, project),
    rateLimit(requestsPerMinute, now),
    ownHeaders,
  ] as const;
  for (const guarded of ["/v1/*", "/mcp", "/a2a", "/metrics"]) app.use(guarded, ...guards);
  app.get("/metrics", (context) => {
    requireTrusted(context.var.caller);
    return metrics.respond();
  });

  for (const route of MODEL_ROUTES)
    app.on(route.method, route.path, relay(keelson, route, options));

  // Nothing is sent unasked and there are no sessions, which the protocol has a server say with a 405 for any other method.
  app.post("/mcp", async (context) => {
    const {
      req,
      var: { caller },
    } = context;
    return answerHttp(keelson, req.raw, {
      version,
      onError,
      caller,
      body: await readInput(req.raw),
    });
  });

  app.post("/a2a", async ({ req, var: { caller } }) => {
    const { answerA2a } = await import("./a2a/answer-a2a.js");
    return answerA2a(keelson, req.raw, { caller, version });
  });

  app.post("/v1/events", async (context) => {
    const {
      req,
      var: { caller },
    } = context;
    requirePermission(caller, "events:write");
    const { "x-keelson-project": project } = parse(InProject, req.header());
    return context.json(
      await keelson.as(caller).eventsAdd({ project, events: await cloudEventsIn(req.raw) }),
    );
  });
  app.get("/v1/events/stream", liveFeed(keelson, options));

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
    return problem(gatewayFault("route_not_found", message), { error: { message } });
  });
  app.onError((error, context) => {
    const { retryAfter } = context.var;
    const fault = faultFor(context, error, onError, "See the gateway's log.");
    const response = isModelRoute(context) ? providerError(fault) : problem(fault);
    if (retryAfter) response.headers.set("retry-after", `${retryAfter}`);
    return response;
  });
  return app;
}
