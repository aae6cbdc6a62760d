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

/** No credential, cookie or header of Keelson's own is among either. */
const FORWARDED = /^(anthropic-(version|beta)|openai-beta|user-agent|trace(parent|state))$/;
const RETURNED =
  /^(retry-after(-ms)?|(x-)?request-id|x-should-retry|(x|anthropic)-ratelimit-[\w-]+)$/;

const only = (names: RegExp, headers: object = {}): Record<string, string> =>
  Object.fromEntries(
    Object.entries(headers).flatMap(([name, value]) =>
      names.test(name) ? [[name, `${value}`]] : [],
    ),
  );

/** Turns a request into an exchange, and what the proxy relays into a response. */
export const relay =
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
    const left = new AbortController();
    const { signal } = req.raw;
    if (signal.aborted) left.abort();
    signal.addEventListener("abort", () => left.abort(), { once: true });

    const exchange: ProxyRequest = {
      caller,
      conversation,
      secret: key,
      signal: left.signal,
      query: new URL(req.url).search,
      project: options["x-keelson-project"] ?? resolveDefaultProject(caller),
      recalls: options["x-keelson-recall"] === "true",
      sensitivity: options["x-keelson-sensitivity"],
      approvals: options["x-keelson-approval"],
      body: await readInput(req.raw, BODY),
      headers: {
        ...(req.path.startsWith("/v1/messages") && ANTHROPIC_HEADERS),
        ...only(FORWARDED, given),
      },
      onAnswered: (answered) => context.set("answered", answered),
    };
    const relayed = await access.runWhileAllowed(
      caller,
      () => left.abort(),
      () => route.ask(models, exchange, req.param("id")),
    );

    const { status, run } = relayed;
    const headers = { ...only(RETURNED, relayed.headers), ...(run && { "x-keelson-run": run }) };
    if ("text" in relayed) {
      const holds = relayed.holds?.join(", ");
      return new Response(relayed.text, {
        status,
        headers: {
          ...headers,
          ...(holds && { "x-keelson-holds": holds }),
          "content-type": "application/json",
        },
      });
    }
    const { body, ended } = createEventStream(relayed.events, () => left.abort(), onError);
    const stop = () =>
      left.abort(gatewayFault("gateway_stopping", "The gateway is stopping. Try again."));
    cutOff?.addEventListener("abort", stop);
    const unwatch = access.watch(caller, (fault) => left.abort(fault));
    context.set(
      "ended",
      ended.finally(() => cutOff?.removeEventListener("abort", stop)).finally(unwatch),
    );
    return new Response(body, {
      status,
      headers: { ...headers, ...STREAM_HEADERS },
    });
  };
