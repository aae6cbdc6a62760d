import { parseJsonObject } from "@keelson/core-contracts";
import { z } from "zod";
import { limitMessages } from "./message-size.js";

/** For a reply that no request's own limit covers, such as that to a notification, or a sign-in's. */
const TIMEOUT_MS = 30_000;

const RequestId = z.union([z.string(), z.number()]);
const Request = z.object({ id: RequestId, method: z.string() });
const Cancellation = z.object({
  method: z.literal("notifications/cancelled"),
  params: z.object({ requestId: RequestId }),
});

/**
 * A `fetch` for one connection to an MCP server. The SDK would read an endless body until memory ran
 * out, wait for some replies without end, and go on reading the reply to a request that it has given up on.
 */
export function createLimitedFetch(timeoutMs = TIMEOUT_MS) {
  const underWay = new Map<string | number | undefined, AbortController>();

  return async (url: string | URL, init: RequestInit = {}): Promise<Response> => {
    const message = typeof init.body === "string" ? parseJsonObject(init.body) : undefined;
    const cancelled = Cancellation.safeParse(message).data?.params.requestId;
    underWay.get(cancelled)?.abort();

    const own = new AbortController();
    const id = Request.safeParse(message).data?.id;
    if (id !== undefined) underWay.set(id, own);
    const abort = () => own.abort(init.signal?.reason);
    if (init.signal?.aborted) abort();
    init.signal?.addEventListener("abort", abort);
    const isListening = !message && new Headers(init.headers).get("accept") === "text/event-stream";
    const late = () => own.abort(new Error(`its reply took over ${timeoutMs / 1000} s`));
    const timer = id !== undefined || isListening ? undefined : setTimeout(late, timeoutMs).unref();
    function finish() {
      clearTimeout(timer);
      init.signal?.removeEventListener("abort", abort);
      if (underWay.get(id) === own) underWay.delete(id);
    }

    const response = await fetch(url, { ...init, signal: own.signal }).catch((error) => {
      finish();
      throw error;
    });
    if (!response.body) {
      finish();
      return response;
    }
    const isEventStream = /^text\/event-stream/i.test(response.headers.get("content-type") ?? "");
    const { readable, writable } = limitMessages(isEventStream && response.ok);
    // Whoever reads the body gets the error.
    response.body.pipeTo(writable, { signal: own.signal }).then(finish, finish);
    return Object.defineProperty(new Response(readable, response), "url", { value: response.url });
  };
}
