import { once } from "node:events";
import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import type { Fault } from "@keelson/core-contracts";
import { codeOf, messageOf } from "@keelson/core-contracts/internal";
import { inferenceFault } from "../faults.js";

const LINGER_MS = 200;
/** Above a batch of 2,048 long embeddings, and half of what one string can hold. */
const MAX_REPLY_CHARACTERS = 256_000_000;

export interface Endpoint {
  /** Such as `http://127.0.0.1:11434/v1`. */
  readonly baseUrl: string;
  /** A function is asked at each request. */
  readonly apiKey?: string | (() => string);
  /** For the reply to start, and then for each silence in one that is passed on, or for the rest of any other. Ten minutes by default. */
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
  /** The reply is of no use until it has ended, so a trickle does not keep it alive. */
  readonly isWhole?: boolean;
}

export interface Answer {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  /** Read it, or abort the request. */
  readonly body: AsyncIterable<string>;
}

export function keyOf({ apiKey }: Endpoint): string | undefined {
  const key = (typeof apiKey === "function" ? apiKey() : apiKey)?.trim();
  if (!/[^ -~]/.test(key ?? "")) return key;
  throw inferenceFault(
    "endpoint_invalid",
    "The API key has a character that no key has. Copy it again.",
  );
}

export function urlOf({ baseUrl }: Endpoint, path: string): URL {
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
 * One request. A redirect is not followed, since it would take the key and the text somewhere that
 * no plan chose. `who` leads the message of a failure.
 */
export async function attempt(
  endpoint: Endpoint,
  { path, body, headers, signal, isWhole }: Outbound,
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
  let givenUp: Fault | undefined;
  function giveUp(fault: Fault) {
    givenUp ??= fault;
    sending.destroy();
  }
  const tooSlow = (trouble: string) => () => {
    const message = `${who} ${trouble} ${timeoutMs / 1000} s. Raise its timeout, or use a faster model.`;
    giveUp(inferenceFault("model_silent", message));
  };
  sending.on("timeout", tooSlow("was silent for"));
  // Once the reply has started, reading it reports the same error.
  sending.on("error", () => {});

  function failure(cause: unknown, trouble: string) {
    if (signal?.aborted) return signal.reason;
    if (givenUp) return givenUp;
    const message = `${who} ${trouble.replace("%s", codeOf(cause) ?? messageOf(cause))}`;
    return inferenceFault("model_unreachable", message, { cause });
  }

  const [response]: IncomingMessage[] = await once(sending.end(body), "response").catch((error) => {
    throw failure(error, "cannot be reached (%s). Start it, or correct its base URL.");
  });
  const message = response as IncomingMessage;
  const status = message.statusCode ?? 502;

  async function* read(stream: IncomingMessage) {
    const deadline =
      isWhole || status >= 300
        ? setTimeout(tooSlow("did not finish its reply in"), timeoutMs)
        : undefined;
    try {
      let length = 0;
      for await (const text of stream.setEncoding("utf8").iterator({ destroyOnReturn: false })) {
        length += text.length;
        if (length > MAX_REPLY_CHARACTERS) {
          const problem = "sent over 256 million characters in one reply, and was cut off.";
          giveUp(inferenceFault("model_reply_invalid", `${who} ${problem}`));
          break;
        }
        yield text;
      }
      // A reply that is ended by closing its connection looks whole when it is cut off.
      if (givenUp) throw givenUp;
    } catch (error) {
      throw failure(error, "broke off its reply (%s). Try again.");
    } finally {
      clearTimeout(deadline);
      // A reader stops at a stream's closing event. If the reply ends there, its connection serves the next request.
      stream.resume();
      if (!stream.complete)
        setTimeout(() => stream.complete || stream.destroy(), LINGER_MS).unref();
    }
  }
  return { status, headers: message.headers, body: read(message) };
}
