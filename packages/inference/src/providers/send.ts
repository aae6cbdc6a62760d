import { text } from "node:stream/consumers";
import { codeOf, pause } from "@keelson/core-contracts/internal";
import { type Answer, attempt, type Endpoint, keyOf, type Outbound } from "./attempt.js";

const FIRST_WAIT_MS = 250;
/** If `Retry-After` asks for longer than this, the failure is returned at once. */
const MAX_WAIT_MS = 20_000;

export const isPassing = (status: number) => status === 408 || status === 429 || status >= 500;

/**
 * Sends a request, and retries transient failures. Returns the first response that is not worth
 * retrying, or else the last. Nothing is retried once this has returned.
 */
export async function send(endpoint: Endpoint, outbound: Outbound, who: string): Promise<Answer> {
  const { signal = new AbortController().signal } = outbound;
  for (let tried = 0; ; tried += 1) {
    const isLast = tried >= (endpoint.retries ?? 2);
    // Jitter keeps callers that failed together from retrying together.
    let wait = FIRST_WAIT_MS * 2 ** tried * (1 - Math.random() / 4);
    try {
      const answer = await attempt(endpoint, outbound, who);
      if (answer.status < 300) return answer;
      // Reading the body frees the connection.
      const failure = { ...answer, body: asBody(withoutKey(await text(answer.body), endpoint)) };
      wait = retryAfter(answer.headers["retry-after"]) ?? wait;
      const isFinal = !isPassing(answer.status) || answer.headers["x-should-retry"] === "false";
      if (isFinal || isLast || wait > MAX_WAIT_MS) return failure;
    } catch (error) {
      // A timeout is not retried, since the provider may still be working, and charging for it.
      if (isLast || codeOf(error) !== "model_unreachable") throw error;
    }
    await pause(wait, signal);
    signal.throwIfAborted();
  }
}

/** Wraps a whole text as the body of a response. */
export async function* asBody(whole: string): AsyncIterable<string> {
  yield whole;
}

/** Removes the API key from an error, since providers quote a key that they refuse. */
export function withoutKey(said: string, endpoint: Endpoint): string {
  const key = keyOf(endpoint);
  return key ? said.replaceAll(key, "[key]") : said;
}

function retryAfter(given = ""): number | undefined {
  const ms = /^\d+(\.\d+)?$/.test(given) ? Number(given) * 1000 : Date.parse(given) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(ms, 0);
}
