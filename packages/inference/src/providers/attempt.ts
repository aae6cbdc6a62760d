import { once } from "node:events";
import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import { codeOf, messageOf } from "@keelson/core-contracts";
import { inferenceFault } from "../faults.js";

const LINGER_MS = 200;

export interface Endpoint {
  /** Such as `http://127.0.0.1:11434/v1`. */
  readonly baseUrl: string;
  /** A function is asked at each request. */
  readonly apiKey?: string | (() => string);
  /** For the reply to start, and then for each silence in it. Ten minutes by default. */
  readonly timeoutMs?: number;
  /** Two by default. */
  readonly retries?: number;
}

export interface Outbound {
  /** Below the base URL, with any query. */
  readonly path: string;
  /** With none, it is a GET. */
  readonly body?: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly signal?: AbortSignal;
}

export interface Answer {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  /** Read it, or abort the request. */
  readonly body: AsyncIterable<string>;
}

export const keyOf = ({ apiKey }: Endpoint) => (typeof apiKey === "function" ? apiKey() : apiKey);

export function urlOf({ baseUrl }: Endpoint, path: string): URL {
  const base = new URL(baseUrl);
  const url = new URL(`${base.pathname.replace(/\/$/, "")}/${path}`, base);
  for (const [name, value] of base.searchParams) url.searchParams.set(name, value);
  return url;
}

/**
 * One request. A redirect is not followed, since it would take the key and the text somewhere that
 * no plan chose. `who` leads the message of a failure.
 */
export async function attempt(
  endpoint: Endpoint,
  { path, body, headers, signal }: Outbound,
  who: string,
): Promise<Answer> {
  const { timeoutMs = 600_000 } = endpoint;
  const [url, key] = [urlOf(endpoint, path), keyOf(endpoint)];
  // Anthropic's API is the one that is asked for with a version.
  const credential = headers?.["anthropic-version"]
    ? { "x-api-key": key }
    : { authorization: `Bearer ${key}` };

  // It takes half the time that `fetch` does.
  const { request } = await (url.protocol === "https:"
    ? import("node:https")
    : import("node:http"));
  const sending = request(url, {
    method: body === undefined ? "GET" : "POST",
    headers: { ...headers, ...(key && credential), "content-type": "application/json" },
    timeout: timeoutMs,
    signal,
  });
  let isSilent = false;
  sending.on("timeout", () => {
    isSilent = true;
    sending.destroy();
  });
  // Once the reply has started, reading it reports the same error.
  sending.on("error", () => {});

  function failure(cause: unknown, trouble: string) {
    if (signal?.aborted) return signal.reason;
    if (isSilent) {
      const advice = "Raise its timeout, or use a faster model.";
      return inferenceFault(
        "model_silent",
        `${who} was silent for ${timeoutMs / 1000} s. ${advice}`,
      );
    }
    const message = `${who} ${trouble.replace("%s", codeOf(cause) ?? messageOf(cause))}`;
    return inferenceFault("model_unreachable", message, { cause });
  }

  const [response]: IncomingMessage[] = await once(sending.end(body), "response").catch((error) => {
    throw failure(error, "cannot be reached (%s). Start it, or correct its base URL.");
  });
  async function* read(stream: IncomingMessage) {
    try {
      yield* stream.setEncoding("utf8").iterator({ destroyOnReturn: false });
    } catch (error) {
      throw failure(error, "broke off its reply (%s). Try again.");
    } finally {
      // A reader stops at a stream's closing event. If the reply ends there, its connection serves the next request.
      stream.resume();
      if (!stream.complete)
        setTimeout(() => stream.complete || stream.destroy(), LINGER_MS).unref();
    }
  }
  const message = response as IncomingMessage;
  return { status: message.statusCode ?? 502, headers: message.headers, body: read(message) };
}
