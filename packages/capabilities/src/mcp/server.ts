import { isDeepStrictEqual } from "node:util";
import { messageOf } from "@keelson/core-contracts/internal";
import { UnauthorizedError } from "@modelcontextprotocol/sdk/client/auth.js";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import {
  McpError,
  ResultSchema,
  type ServerCapabilities,
} from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import type { Finding, Tool, ToolContext } from "../tool.js";
import { Unanswered } from "../unanswered.js";
import { signedIn } from "./oauth.js";
import { processTransport } from "./process-transport.js";
import type { McpServerConfig } from "./server-config.js";
import { type CallTool, listTools, toolsOf } from "./server-tools.js";
import { httpTransport } from "./transports.js";

/* This folder is the only one that calls through the MCP SDK. */

const START_TIMEOUT_MS = 30_000;
/** A server that hung at its start is left alone for this long, or everything would wait for it again. */
const REST_MS = 60_000;
/** The registry times each call. The SDK's own minute would cut a longer limit short. */
const NO_TIMEOUT = 2 ** 31 - 1;

export interface Notice {
  readonly method: string;
  readonly params?: Record<string, unknown>;
}
const TOOLS_CHANGED = "notifications/tools/list_changed";

/** One MCP server. If it stops, the next request starts it again. */
export interface McpServer {
  readonly name: string;
  /** As it last listed them. */
  readonly tools: readonly Tool[];
  readonly findings: readonly Finding[];
  readonly capabilities: ServerCapabilities;
  /** A server that will not start is a finding, and no failure. */
  start(): Promise<void>;
  request(
    method: string,
    params: object | undefined,
    context: Omit<ToolContext, "run">,
  ): Promise<Record<string, unknown>>;
  close(): Promise<void>;
}

export function createServer(
  name: string,
  config: McpServerConfig,
  onNotice: (notice: Notice) => void,
): McpServer {
  const known = {
    tools: [] as Tool[],
    findings: [] as Finding[],
    capabilities: {} as ServerCapabilities,
  };
  let current: { client: Client; ready: Promise<Client> } | undefined;
  let listing: Promise<unknown> = Promise.resolve();
  let queuedFor: Client | undefined;
  let isClosed = false;
  let restsUntil = 0;
  /** Why a connection was given up, which says more than the SDK's "Connection closed". */
  const broken = new WeakMap<Client, string>();
  const signInAdvice = `The MCP server ${name} wants a sign-in. Run: keelson login ${name}`;

  /** One at a time, so that an older list never replaces a newer one. A burst of notices asks once. */
  function relist(client: Client): Promise<unknown> {
    if (queuedFor === client) return listing;
    queuedFor = client;
    listing = listing
      .catch(() => {})
      .then(async () => {
        if (queuedFor === client) queuedFor = undefined;
        const listed = known.capabilities.tools ? await listTools(client, START_TIMEOUT_MS) : [];
        Object.assign(known, toolsOf(name, config, listed, callTool));
        onNotice({ method: TOOLS_CHANGED });
      });
    return listing;
  }

  function connected(): Promise<Client> {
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
      await client.connect(
        "url" in config
          ? httpTransport(config, signedIn(config))
          : processTransport(config, listeners),
        { timeout: START_TIMEOUT_MS },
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
        : `The MCP server ${name} did not start (${broken.get(client) ?? inBrief(cause)}). Check its entry in mcpServers.${said}`;
      known.findings = [{ code: "server_unavailable", severity: "error", subject: name, message }];
      throw new Error(message, { cause });
    }
  }

  async function request(
    method: string,
    params: object | undefined,
    { signal, onProgress: onprogress }: ToolContext,
    isRetry = false,
    ifStill = () => {},
  ): Promise<Record<string, unknown>> {
    const client = await connected();
    ifStill();
    try {
      return await client.request({ method, params: { ...params } }, ResultSchema, {
        signal,
        onprogress,
        timeout: NO_TIMEOUT,
      });
    } catch (cause) {
      if (signal.aborted || (cause instanceof McpError && client.transport)) throw cause;
      await client.close();
      // The protocol's word for a session that the server has forgotten, in which nothing was done.
      if (statusOf(cause) === 404 && !isRetry)
        return request(method, params, { signal, onProgress: onprogress }, true, ifStill);
      if (needsSignIn(cause)) throw new Error(signInAdvice, { cause });
      throw new Unanswered(
        `The MCP server ${name} stopped before it answered (${broken.get(client) ?? inBrief(cause)}). The request may or may not have taken effect. The next one connects anew.`,
        { cause },
      );
    }
  }

  /** A server that has come back from a crash may have another tool under the name that was judged. */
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
      if (began < restsUntil) return;
      await connected().catch(() => {
        if (performance.now() - began > START_TIMEOUT_MS / 2)
          restsUntil = performance.now() + REST_MS;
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

/** An HTTP error quotes the whole body, and a reply of the wrong shape every mistake in it. */
const inBrief = (error: unknown) =>
  error instanceof z.core.$ZodError
    ? "its reply is not in MCP's format"
    : messageOf(error).slice(0, 300);
const statusOf = (error: unknown) => (error as { code?: unknown } | undefined)?.code;
const needsSignIn = (error: unknown) =>
  error instanceof UnauthorizedError ||
  statusOf(error) === 401 ||
  (error instanceof Error && error.name === "InvalidGrantError");
