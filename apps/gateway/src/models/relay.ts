import {
  coreFault,
  defaultProjectOf,
  Id,
  ProjectName,
  parse,
  Sensitivity,
} from "@keelson/core-contracts";
import { ANTHROPIC_HEADERS, readJson } from "@keelson/inference";
import type { Exchange, Keelson } from "@keelson/runtime";
import type { Handler } from "hono";
import { z } from "zod";
import type { Env } from "../env.js";
import { eventStream, STREAM_HEADERS } from "../event-stream.js";
import { gatewayFault } from "../faults.js";
import { Customer, HeaderName } from "../guards/customer.js";
import { Person } from "../guards/person.js";
import { readInput } from "../guards/read-input.js";
import type { ModelRoute } from "./model-routes.js";

/** As much as Anthropic takes, images included. */
const BODY = { maxMib: 32, read: readJson };

export const Options = z.object({
  "x-keelson-project": HeaderName.pipe(ProjectName)
    .optional()
    .describe("The project, in place of the gateway's."),
  "x-keelson-recall": z
    .enum(["true", "false"])
    .optional()
    .describe("Whether to add recalled memory to the prompt."),
  "x-keelson-sensitivity": Sensitivity.optional().describe(
    "From private up, the conversation keeps to local providers.",
  ),
  "x-keelson-approval": z
    .string()
    .transform((ids) => ids.split(/ *, */))
    .pipe(z.array(Id))
    .optional()
    .describe("Approved holds, to be answered with their calls."),
});

export const InProject = Options.pick({ "x-keelson-project": true });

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

const HEADERS = Object.keys({ ...Customer.shape, ...Person.shape, ...Options.shape });

/** Ignoring one could send private text out, or mix two customers. */
function refuseMisspelt(headers: object) {
  const stray = Object.keys(headers).find(
    (name) => name.startsWith("x-keelson-") && !HEADERS.includes(name),
  );
  if (stray) throw coreFault("invalid_input", `${stray} is not known. Use ${HEADERS.join(", ")}.`);
}

/** Turns a request into an exchange, and what the proxy relays into a response. */
export const relay =
  (
    { models, access }: Keelson,
    route: ModelRoute,
    { onError, cutOff }: { onError: (error: unknown) => void; cutOff?: AbortSignal },
  ): Handler<Env> =>
  async (context) => {
    const { req } = context;
    const { caller, conversation, key } = context.var;
    const given = req.header();
    const options = parse(Options, given);
    refuseMisspelt(given);
    const left = new AbortController();
    const { signal } = req.raw;
    if (signal.aborted) left.abort();
    signal.addEventListener("abort", () => left.abort(), { once: true });

    const exchange: Exchange = {
      ...{
        caller,
        conversation,
        secret: key,
        signal: left.signal,
        query: new URL(req.url).search,
      },
      project: options["x-keelson-project"] ?? defaultProjectOf(caller),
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
    const relayed = await access.whileAllowed(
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
    const { body, ended } = eventStream(relayed.events, () => left.abort(), onError);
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
