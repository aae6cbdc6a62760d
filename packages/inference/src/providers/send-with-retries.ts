import { text } from "node:stream/consumers";
import { getErrorCode, pause } from "@keelson/core-contracts";
import {
  type Endpoint,
  type ProviderRequest,
  type ProviderResponse,
  readApiKey,
  sendOnce,
} from "./send-once.js";

const FIRST_WAIT_MS = 250;
/** If `Retry-After` asks for longer than this, the failure is returned at once. */
const MAX_WAIT_MS = 20_000;

export const isTransient = (status: number) => status === 408 || status === 429 || status >= 500;

/**
 * Sends a request, and retries transient failures. Returns the first response that is not worth
 * retrying, or else the last. Nothing is retried once this has returned.
 */
export async function sendWithRetries(
  endpoint: Endpoint,
  outbound: ProviderRequest,
  who: string,
): Promise<ProviderResponse> {
  const { signal = new AbortController().signal } = outbound;
  for (let tried = 0; ; tried += 1) {
    const isLast = tried >= (endpoint.retries ?? 2);
    // Jitter keeps callers that failed together from retrying together.
    let wait = FIRST_WAIT_MS * 2 ** tried * (1 - Math.random() / 4);
    try {
      const answer = await sendOnce(endpoint, outbound, who);
      if (answer.status < 300) return answer;
      // Reading the body frees the connection.
      const failure = {
        ...answer,
        body: toResponseBody(redactApiKey(await text(answer.body), endpoint)),
      };
      wait = parseRetryAfter(answer.headers["retry-after"]) ?? wait;
      const isFinal = !isTransient(answer.status) || answer.headers["x-should-retry"] === "false";
      if (isFinal || isLast || wait > MAX_WAIT_MS) return failure;
    } catch (error) {
      // A timeout is not retried, since the provider may still be working, and charging for it.
      if (isLast || getErrorCode(error) !== "model_unreachable") throw error;
    }
    await pause(wait, signal);
    signal.throwIfAborted();
  }
}

/** Wraps a whole text as the body of a response. */
export async function* toResponseBody(whole: string): AsyncIterable<string> {
  yield whole;
}

/** Removes the API key from an error, since providers quote a key that they refuse. */
export function redactApiKey(said: string, endpoint: Endpoint): string {
  const key = readApiKey(endpoint);
  return key ? said.replaceAll(key, "[key]") : said;
}

function parseRetryAfter(given = ""): number | undefined {
  const ms = /^\d+(\.\d+)?$/.test(given) ? Number(given) * 1000 : Date.parse(given) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(ms, 0);
}
