import { isDeepStrictEqual } from "node:util";
import { getErrorMessage, withTimeout } from "@keelson/core-contracts";
import { UnauthorizedError } from "@modelcontextprotocol/sdk/client/auth.js";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import {
  McpError,
  ResultSchema,
  type ServerCapabilities,
} from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import type { AuditFinding, Tool, ToolContext } from "../tool.js";
import { UnansweredError } from "../unanswered-error.js";
import { createHttpTransport } from "./http-transport.js";
import { loadOAuthProvider } from "./oauth.js";
import { createProcessTransport } from "./process-transport.js";
import type { McpServerConfig } from "./server-config.js";
import { type CallTool, convertListedTools, listTools } from "./server-tools.js";

/* This folder is the only one that calls through the MCP SDK. */

const START_TIMEOUT_MS = 30_000;
/** How long to wait before restarting a server that hung at its start. Otherwise everything would wait for it again. */
const RETRY_DELAY_MS = 60_000;
/** The registry times each call. The SDK's own minute would cut a longer limit short. */
const NO_TIMEOUT = 2 ** 31 - 1;

/** A notification that an MCP server sent, such as a change to its list of tools. */
export interface McpNotification {
  readonly method: string;
  readonly params?: Record<string, unknown>;
}
const TOOLS_CHANGED = "notifications/tools/list_changed";

/** One MCP server. If it stops, the next request starts it again. */
export interface McpServer {
  readonly name: string;
  /** The tools that the server last listed. */
  readonly tools: readonly Tool[];
  readonly findings: readonly AuditFinding[];
  readonly capabilities: ServerCapabilities;
  /** Never throws. A server that will not start is reported in `findings`. */
  start(): Promise<void>;
  request(
    method: string,
    params: object | undefined,
    context: Omit<ToolContext, "run">,
  ): Promise<Record<string, unknown>>;
  close(): Promise<void>;
}

export function createServerConnection(
  name: string,
  config: McpServerConfig,
  onNotice: (notice: McpNotification) => void,
): McpServer {
  const known = {
    tools: [] as Tool[],
    findings: [] as AuditFinding[],
    capabilities: {} as ServerCapabilities,
  };
  let current: { client: Client; ready: Promise<Client> } | undefined;
  let listing: Promise<unknown> = Promise.resolve();
  let queuedFor: Client | undefined;
  let isClosed = false;
  let retryAt = 0;
  /** Why a connection was given up, which says more than the SDK's "Connection closed". */
  const broken = new WeakMap<Client, string>();
  const signInAdvice = `The MCP server ${name} wants a sign-in. Run: keelson login ${name}`;

  /**
   * Lists the tools again. Listings run one at a time, so that an older list never replaces a newer
   * one, and a burst of notifications causes one request.
   */
  function relist(client: Client): Promise<unknown> {
    if (queuedFor === client) return listing;
    queuedFor = client;
    listing = listing
      .catch(() => {})
      .then(async () => {
        if (queuedFor === client) queuedFor = undefined;
        const listed = known.capabilities.tools ? await listTools(client, START_TIMEOUT_MS) : [];
        Object.assign(known, convertListedTools(name, config, listed, callTool));
        onNotice({ method: TOOLS_CHANGED });
      });
    return listing;
  }

  function ensureConnected(): Promise<Client> {
    if (isClosed) return Promise.reject(new Error(`The MCP server ${name} has been closed.`));
    if (current) return current.ready;
    const client = new Client({ name: "keelson", version: "0" });
    client.onclose = () => {
      if (current?.client === client) current = undefined;
    };
    client.fallbackNotificationHandler = async (notice) =>
      void (notice.method === TOOLS_CHANGED ? await relist(client) : onNotice(notice));
    current = { client, ready: open(client) };
    return current.ready;
  }

  async function open(client: Client): Promise<Client> {
    let stderr = "";
    const listeners = {
      onStderr(text: string) {
        stderr = (stderr + text).slice(-300);
      },
      onBroken: (why: string) => void broken.set(client, why),
    };
    try {
      const transport =
        "url" in config
          ? createHttpTransport(config, loadOAuthProvider(config))
          : createProcessTransport(config, listeners);
      // The SDK's own limit does not cover the wait for an event stream to name its endpoint.
      await withTimeout(START_TIMEOUT_MS, undefined, () =>
        client.connect(transport, { timeout: NO_TIMEOUT }),
      );
      known.capabilities = client.getServerCapabilities() ?? {};
      await relist(client);
      for (const kind of ["prompts", "resources"] as const) {
        if (known.capabilities[kind]) onNotice({ method: `notifications/${kind}/list_changed` });
      }
      return client;
    } catch (cause) {
      await client.close();
      if (current?.client === client) current = undefined;
      const said = stderr.trim() && ` It said: ${stderr.replace(/\s+/g, " ").trim()}`;
      const message = needsSignIn(cause)
        ? signInAdvice
        : `The MCP server ${name} did not start (${broken.get(client) ?? summarizeError(cause)}). Check its entry in mcpServers.${said}`;
      known.findings = [{ code: "server_unavailable", severity: "error", subject: name, message }];
      throw new Error(message, { cause });
    }
  }

  async function request(
    method: string,
    params: object | undefined,
    { signal, onProgress: onprogress }: ToolContext,
    isRetry = false,
    requireUnchanged = () => {},
  ): Promise<Record<string, unknown>> {
    const client = await ensureConnected();
    requireUnchanged();
    try {
      return await client.request({ method, params: { ...params } }, ResultSchema, {
        signal,
        onprogress,
        timeout: NO_TIMEOUT,
      });
    } catch (cause) {
      if (signal.aborted || (cause instanceof McpError && client.transport)) throw cause;
      await client.close();
      // In MCP, 404 means that the server has forgotten the session. It did nothing, so a retry is safe.
      if (getHttpStatus(cause) === 404 && !isRetry)
        return request(method, params, { signal, onProgress: onprogress }, true, requireUnchanged);
      if (needsSignIn(cause)) throw new Error(signInAdvice, { cause });
      throw new UnansweredError(
        `The MCP server ${name} stopped before it answered (${broken.get(client) ?? summarizeError(cause)}). The request may or may not have taken effect. The next one connects anew.`,
        { cause },
      );
    }
  }

  /**
   * Checks the definition again, because a server that restarted may have a different tool under
   * the name that was judged.
   */
  const callTool: CallTool = (definition, args, context) =>
    request("tools/call", { name: definition.name, arguments: args }, context, false, () => {
      if (known.tools.some((tool) => isDeepStrictEqual(tool.listing?.definition, definition)))
        return;
      throw new Error(
        `${definition.name} changed after this call was judged, so it did not run. Make the call again.`,
      );
    });

  return Object.assign(known, {
    name,
    async start() {
      const began = performance.now();
      if (began < retryAt) return;
      await ensureConnected().catch(() => {
        if (performance.now() - began > START_TIMEOUT_MS / 2)
          retryAt = performance.now() + RETRY_DELAY_MS;
      });
    },
    request: (method: string, params: object | undefined, context: ToolContext) =>
      request(method, params, context),
    async close() {
      isClosed = true;
      await current?.client.close();
    },
  });
}

/** Shortens an error, since an HTTP error quotes the whole body, and a zod error lists every mistake in the reply. */
const summarizeError = (error: unknown) =>
  error instanceof z.core.$ZodError
    ? "its reply is not in MCP's format"
    : getErrorMessage(error).slice(0, 300);
const getHttpStatus = (error: unknown) => (error as { code?: unknown } | undefined)?.code;
const needsSignIn = (error: unknown) =>
  error instanceof UnauthorizedError ||
  getHttpStatus(error) === 401 ||
  (error instanceof Error && error.name === "InvalidGrantError");
