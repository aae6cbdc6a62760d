import type { OAuthClientProvider } from "@modelcontextprotocol/sdk/client/auth.js";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { limitMessages } from "./message-size.js";
import type { HttpServer } from "./server-config.js";

/** The SDK would read an endless body until memory ran out. */
async function fetchWithSizeLimit(url: string | URL, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init);
  if (!response.body) return response;
  const isEventStream = /^text\/event-stream/i.test(response.headers.get("content-type") ?? "");
  const limited = new Response(response.body.pipeThrough(limitMessages(isEventStream)), response);
  return Object.defineProperty(limited, "url", { value: response.url });
}

export function createHttpTransport(
  { url, transport, headers }: HttpServer,
  authProvider?: OAuthClientProvider,
) {
  const options = { requestInit: { headers }, authProvider, fetch: fetchWithSizeLimit };
  return transport === "sse"
    ? new SSEClientTransport(new URL(url), options)
    : new StreamableHTTPClientTransport(new URL(url), options);
}
