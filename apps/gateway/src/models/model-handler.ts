import { parse, resolveDefaultProject } from "@keelson/core-contracts";
import { ANTHROPIC_HEADERS, readJson } from "@keelson/inference";
import type { ProxyRequest } from "@keelson/model-proxy";
import type { Keelson } from "@keelson/runtime";
import type { Handler } from "hono";
import type { GatewayEnv } from "../env.js";
import { createEventStream, STREAM_HEADERS } from "../event-stream.js";
import { gatewayFault } from "../faults.js";
import { ModelHeaders } from "../guards/check-headers.js";
import { readInput } from "../guards/read-input.js";
import type { ModelRoute } from "./model-routes.js";

/** As much as Anthropic takes, images included. */
const BODY = { maxMib: 32, read: readJson };

/**
 * The headers that pass to the provider, and back. Neither list has a credential, a cookie or a header
 * of Keelson's.
 */
const FORWARDED = /^(anthropic-(version|beta)|openai-beta|user-agent|trace(parent|state))$/;
const RETURNED =
  /^(retry-after(-ms)?|(x-)?request-id|x-should-retry|(x|anthropic)-ratelimit-[\w-]+)$/;

const pickHeaders = (names: RegExp, headers: object = {}): Record<string, string> =>
  Object.fromEntries(
    Object.entries(headers).flatMap(([name, value]) =>
      names.test(name) ? [[name, `${value}`]] : [],
    ),
  );

/** Builds a route's handler, which passes an HTTP request to the model proxy and sends its response. */
export const createModelHandler =
  (
    { host: { models, access } }: Keelson,
    route: ModelRoute,
    { onError, cutOff }: { onError: (error: unknown) => void; cutOff?: AbortSignal },
  ): Handler<GatewayEnv> =>
  async (context) => {
    const { req } = context;
    const { caller, conversation, key } = context.var;
    const given = req.header();
    const options = parse(ModelHeaders, given);
    const memory = options["x-keelson-memory"] ?? `${caller.usesMemory === true}`;
    const aborter = new AbortController();
    const { signal } = req.raw;
    if (signal.aborted) aborter.abort();
    signal.addEventListener("abort", () => aborter.abort(), { once: true });

    const request: ProxyRequest = {
      caller,
      conversation,
      secret: key,
      signal: aborter.signal,
      query: new URL(req.url).search,
      project: options["x-keelson-project"] ?? resolveDefaultProject(caller),
      remembers: memory === "true",
      recalls: (options["x-keelson-recall"] ?? memory) === "true",
      sensitivity: options["x-keelson-sensitivity"],
      approvals: options["x-keelson-approval"],
      shared: options["x-keelson-shared"],
      body: await readInput(req.raw, BODY),
      headers: {
        ...(req.path.startsWith("/v1/messages") && ANTHROPIC_HEADERS),
        ...pickHeaders(FORWARDED, given),
      },
      onAnswered(answered) {
        context.set("answered", answered);
        context.set("project", request.project);
      },
    };
    const response = await access.runWhileAllowed(
      caller,
      () => aborter.abort(),
      () => route.ask(models, request, req.param("id")),
    );

    const { status, run } = response;
    const headers = {
      ...pickHeaders(RETURNED, response.headers),
      ...(run && { "x-keelson-run": run }),
    };
    if ("text" in response) {
      const holds = response.holds?.join(", ");
      return new Response(response.text, {
        status,
        headers: {
          ...headers,
          ...(holds && { "x-keelson-holds": holds }),
          "content-type": "application/json",
        },
      });
    }
    const { body, ended } = createEventStream(response.events, () => aborter.abort(), onError);
    const stop = () =>
      aborter.abort(gatewayFault("gateway_stopping", "The gateway is stopping. Try again."));
    cutOff?.addEventListener("abort", stop);
    const unwatch = access.watch(caller, (fault) => aborter.abort(fault));
    context.set(
      "ended",
      ended.finally(() => cutOff?.removeEventListener("abort", stop)).finally(unwatch),
    );
    return new Response(body, {
      status,
      headers: { ...headers, ...STREAM_HEADERS },
    });
  };
