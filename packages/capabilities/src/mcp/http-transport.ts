import type { OAuthClientProvider } from "@modelcontextprotocol/sdk/client/auth.js";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { createLimitedFetch } from "./limited-fetch.js";
import type { HttpServer } from "./server-config.js";

export function createHttpTransport(
  { url, transport, headers }: HttpServer,
  authProvider?: OAuthClientProvider,
) {
  const options = { requestInit: { headers }, authProvider, fetch: createLimitedFetch() };
  return transport === "sse"
    ? new SSEClientTransport(new URL(url), options)
    : new StreamableHTTPClientTransport(new URL(url), options);
}
