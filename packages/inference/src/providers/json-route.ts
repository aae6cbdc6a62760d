import { text } from "node:stream/consumers";
import { check } from "@keelson/core-contracts";
import { z } from "zod";
import { inferenceFault } from "../faults.js";
import { readJson, writeJson } from "../json.js";
import { buildUrl, type Endpoint, type ProviderRequest } from "./send-once.js";
import { isTransient, redactApiKey, sendWithRetries } from "./send-with-retries.js";

/** The version header that every request to Anthropic's API needs. */
export const ANTHROPIC_HEADERS = { "anthropic-version": "2023-06-01" };

const ErrorBody = z.object({
  error: z.union([z.string(), z.object({ message: z.string() }).transform((e) => e.message)]),
});

/**
 * Builds a function that calls one JSON route of a provider and validates the reply. `what` names
 * the expected reply in errors. A call with no request body is a GET.
 */
export function createJsonRoute(
  endpoint: Endpoint,
  route: Pick<ProviderRequest, "path" | "headers">,
  what: string,
) {
  const url = buildUrl(endpoint, route.path);
  const who = `The model at ${url.origin}${url.pathname}`;

  return async <Reply extends z.ZodType>(schema: Reply, request?: object, signal?: AbortSignal) => {
    const outbound = { ...route, body: request && writeJson(request), signal };
    const { status, body } = await sendWithRetries(endpoint, outbound, who);
    const given = readJson(await text(body)) ?? {};
    const said = ErrorBody.safeParse(given).data?.error;
    if (status !== 200) {
      throw inferenceFault(
        [400, 413, 422].includes(status) ? "model_input_refused" : "model_refused",
        `${who} answered ${status}: ${said?.slice(0, 300) ?? "no reason given"}. ${suggestRemedy(status)}`,
      );
    }
    const reply = check(schema, given);
    if (reply.ok) return reply.value;
    // A server that starts its reply early, to keep the connection open, reports errors with a 200.
    if (said !== undefined)
      throw inferenceFault(
        "model_refused",
        `${who} failed: ${redactApiKey(said, endpoint).slice(0, 300)}`,
      );
    throw inferenceFault(
      "model_reply_invalid",
      `${who} sent no ${what}: ${reply.message} Check baseUrl.`,
    );
  };
}

function suggestRemedy(status: number): string {
  if (status === 401 || status === 403) return "Check the API key.";
  return isTransient(status) ? "Try again later." : "Check baseUrl and the model's name.";
}
