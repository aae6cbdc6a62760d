import { check, codeOf, messageOf, parseJsonObject } from "@keelson/core-contracts";
import { z } from "zod";
import { inferenceFault } from "../faults.js";

export interface OpenAiEngineOptions {
  /** Such as `http://127.0.0.1:11434/v1`. */
  readonly baseUrl: string;
  readonly model: string;
  readonly apiKey?: string;
  /** For one whole reply. Two minutes by default. */
  readonly timeoutMs?: number;
}

const ErrorBody = z.object({
  error: z.union([z.string(), z.object({ message: z.string() }).transform((e) => e.message)]),
});

/** One route of an OpenAI-compatible server, which should answer with `what`. */
export function openAiEndpoint(options: OpenAiEngineOptions, route: string, what: string) {
  const { apiKey, timeoutMs = 120_000 } = options;
  const url = new URL(options.baseUrl);
  url.pathname = `${url.pathname.replace(/\/$/, "")}/${route}`;
  const server = `The model at ${url.origin}${url.pathname}`;
  const withoutKey = (text: string) => (apiKey ? text.replaceAll(apiKey, "[key]") : text);

  async function post(body: object, signal?: AbortSignal) {
    const timeout = AbortSignal.timeout(timeoutMs);
    try {
      const response = await fetch(url, {
        method: "POST",
        headers: {
          "content-type": "application/json",
          ...(apiKey && { authorization: `Bearer ${apiKey}` }),
        },
        body: JSON.stringify(body),
        signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
      });
      return { status: response.status, body: parseJsonObject(await response.text()) ?? {} };
    } catch (error) {
      signal?.throwIfAborted();
      const cause = (error as Error).cause ?? error;
      const trouble = timeout.aborted
        ? `did not answer in ${timeoutMs / 1000} s. Raise its timeout, or use a faster model.`
        : `cannot be reached (${codeOf(cause) ?? messageOf(cause)}). Start it, or correct baseUrl.`;
      throw inferenceFault("model_unreachable", withoutKey(`${server} ${trouble}`), { cause });
    }
  }

  return async <Reply extends z.ZodType>(schema: Reply, request: object, signal?: AbortSignal) => {
    const { status, body } = await post(request, signal);
    if (status !== 200) {
      const said = withoutKey(ErrorBody.safeParse(body).data?.error ?? "no reason given");
      const message = `${server} answered ${status}: ${said.slice(0, 300)}. ${adviceFor(status)}`;
      throw inferenceFault(
        [400, 413, 422].includes(status) ? "model_input_refused" : "model_refused",
        message,
      );
    }
    const reply = check(schema, body);
    if (reply.ok) return reply.value;
    throw inferenceFault(
      "model_reply_invalid",
      `${server} sent no ${what}: ${reply.message} Check baseUrl.`,
    );
  };
}

function adviceFor(status: number): string {
  if (status === 401 || status === 403) return "Check the API key.";
  return status === 429 || status >= 500
    ? "Try again later."
    : "Check baseUrl and the model's name.";
}
