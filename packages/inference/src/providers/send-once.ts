import { once } from "node:events";
import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import type { Fault } from "@keelson/core-contracts";
import { getErrorCode, getErrorMessage } from "@keelson/core-contracts";
import { inferenceFault } from "../faults.js";
import { createDeadline } from "./deadline.js";

const LINGER_MS = 200;
/** More than a batch of 2,048 long embeddings, and half of what one string can hold. */
const MAX_REPLY_CHARACTERS = 256_000_000;
/** The rest of an error's body is not read. */
const MAX_ERROR_CHARACTERS = 1_000_000;

/** Where a provider's API is, and how to call it. */
export interface Endpoint {
  /** Such as `http://127.0.0.1:11434/v1`. */
  readonly baseUrl: string;
  /** A function is called for each request, so the key can rotate. */
  readonly apiKey?: string | (() => string);
  /**
   * How long to wait for the reply to start. It then applies again to each step of a streamed
   * reply, or to the whole rest of any other. Ten minutes by default.
   */
  readonly timeoutMs?: number;
  /** How many times a failed request is retried. Two by default. */
  readonly retries?: number;
}

/** An HTTP request to a provider. */
export interface ProviderRequest {
  /** Relative to the base URL, with any query. */
  readonly path: string;
  /** Without a body, the request is a GET. */
  readonly body?: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly signal?: AbortSignal;
}

/** A provider's HTTP response, with its body as a stream of text. */
export interface ProviderResponse {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  /** Read the body or abort the request, to free the connection. */
  readonly body: AsyncIterable<string>;
  /** The whole body must arrive within the timeout. The reader of a stream calls this whenever the reply has moved on. */
  readonly renewTimeout: () => void;
}

export function readApiKey({ apiKey }: Endpoint): string | undefined {
  const key = (typeof apiKey === "function" ? apiKey() : apiKey)?.trim();
  if (!/[^ -~]/.test(key ?? "")) return key;
  throw inferenceFault(
    "endpoint_invalid",
    "The API key has a character that no key has. Copy it again.",
  );
}

export function buildUrl({ baseUrl }: Endpoint, path: string): URL {
  if (!/^https?:\/\//i.test(baseUrl) || !URL.canParse(baseUrl))
    throw inferenceFault(
      "endpoint_invalid",
      "baseUrl must be a URL such as http://127.0.0.1:11434/v1.",
    );
  const base = new URL(baseUrl);
  const url = new URL(`${base.pathname.replace(/\/$/, "")}/${path}`, base);
  for (const [name, value] of base.searchParams) url.searchParams.set(name, value);
  return url;
}

/**
 * Sends one request, with no retry. A redirect is not followed, since it would take the key and the
 * text somewhere that routing did not choose. `who` starts the message of any fault.
 */
export async function sendOnce(
  endpoint: Endpoint,
  { path, body, headers, signal }: ProviderRequest,
  who: string,
): Promise<ProviderResponse> {
  const { timeoutMs = 600_000 } = endpoint;
  const [url, key] = [buildUrl(endpoint, path), readApiKey(endpoint)];
  // Only requests to Anthropic's API have a version header.
  const credential = headers?.["anthropic-version"]
    ? { "x-api-key": key }
    : { authorization: `Bearer ${key}` };

  // Node's own client takes half the time that `fetch` does.
  const { request } = await (url.protocol === "https:"
    ? import("node:https")
    : import("node:http"));
  const sending = request(url, {
    method: body === undefined ? "GET" : "POST",
    headers: { ...headers, ...(key && credential), "content-type": "application/json" },
    timeout: timeoutMs,
    signal,
  });
  let abortFault: Fault | undefined;
  function abort(fault: Fault) {
    abortFault ??= fault;
    sending.destroy();
  }
  function abortAsSlow(trouble: string, limitMs: number) {
    const message = `${who} ${trouble} ${limitMs / 1000} s. Raise its timeout, or use a faster model.`;
    abort(inferenceFault("model_silent", message));
  }
  let trouble = "was silent for";
  const deadline = createDeadline(timeoutMs, (limitMs) => abortAsSlow(trouble, limitMs));
  // This also ends a reply that nobody is reading.
  sending.on("timeout", () => abortAsSlow("was silent for", timeoutMs));
  // Once the reply has started, reading it reports the same error.
  sending.on("error", () => {});

  function toFault(cause: unknown, problem: string) {
    if (signal?.aborted) return signal.reason;
    if (abortFault) return abortFault;
    const message = `${who} ${problem.replace("%s", getErrorCode(cause) ?? getErrorMessage(cause))}`;
    return inferenceFault("model_unreachable", message, { cause });
  }

  const [response]: IncomingMessage[] = await deadline
    .wait(once(sending.end(body), "response"))
    .catch((error) => {
      throw toFault(error, "cannot be reached (%s). Start it, or correct its base URL.");
    });
  const message = response as IncomingMessage;
  const status = message.statusCode ?? 502;
  trouble = "did not finish its reply in";
  deadline.renew();
  function renewTimeout() {
    trouble = "did not go on with its reply, or end it, in";
    deadline.renew();
  }

  async function* read(stream: IncomingMessage) {
    const texts = stream.setEncoding("utf8").iterator({ destroyOnReturn: false });
    try {
      for (let length = 0; status < 300 || length < MAX_ERROR_CHARACTERS; ) {
        const { done, value: text } = await deadline.wait(texts.next());
        if (done) break;
        length += text.length;
        if (length > MAX_REPLY_CHARACTERS) {
          const problem = "sent over 256 million characters in one reply, and was cut off.";
          abort(inferenceFault("model_reply_invalid", `${who} ${problem}`));
          break;
        }
        yield text;
      }
      // If the server ends replies by closing the connection, a truncated reply looks complete.
      if (abortFault) throw abortFault;
    } catch (error) {
      throw toFault(error, "broke off its reply (%s). Try again.");
    } finally {
      await texts.return?.();
      // A reader stops at a stream's closing event. Draining the rest lets the connection be
      // reused.
      stream.resume();
      if (!stream.complete)
        setTimeout(() => stream.complete || stream.destroy(), LINGER_MS).unref();
    }
  }
  return { status, headers: message.headers, body: read(message), renewTimeout };
}
