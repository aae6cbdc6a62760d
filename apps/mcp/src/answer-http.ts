import type { Caller } from "@keelson/core-contracts";
import type { Keelson } from "@keelson/runtime";
import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import { createServer, type ServerOptions } from "./server.js";

/** The settings of `answerHttp`. */
export interface HttpOptions extends ServerOptions {
  /** Who sent the request. The host authenticates them, with `keelson.authenticate`. */
  readonly caller: Caller;
  /** The request's body, which the host has read within its own limit. */
  readonly body: unknown;
}

/** Answers one POST of Streamable HTTP. There are no sessions, so any gateway can take the next. */
export async function answerHttp(
  keelson: Keelson,
  request: Request,
  options: HttpOptions,
): Promise<Response> {
  const { server } = createServer(keelson, async () => options, options);
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await server.connect(transport);
  // Closing cancels the call.
  request.signal.addEventListener("abort", () => void server.close(), { once: true });
  try {
    return await transport.handleRequest(request, { parsedBody: options.body });
  } finally {
    await server.close();
  }
}
