import type { ToolCall, ToolResult } from "@keelson/core-contracts";
import {
  type CheckedCall,
  messageOf,
  pause,
  readArguments,
  type ToolArguments,
} from "@keelson/core-contracts/internal";
import { audit } from "./audit.js";
import type { McpServer, Notice } from "./mcp/server.js";
import type { McpServerConfig } from "./mcp/server-config.js";
import { createNamer } from "./naming.js";
import type { Finding, Tool, ToolContext } from "./tool.js";
import { Unanswered } from "./unanswered.js";

/** A timer that is set for longer fires at once. */
const LONGEST_WAIT_MS = 2 ** 31 - 1;

export interface RegistryOptions {
  readonly tools?: readonly Tool[];
  readonly mcpServers?: Readonly<Record<string, McpServerConfig>>;
  /** For one call. A minute by default. */
  readonly toolTimeoutMs?: number;
  /** Stops the wait for servers to start. */
  readonly signal?: AbortSignal;
  /**
   * @internal For a proxy, which must lose no tool and keep no client waiting. A name that is `reserved` or
   * repeated gets a prefix, and a server that is slower than `waitMs` joins when it is ready.
   */
  readonly proxying?: { readonly reserved: readonly string[]; readonly waitMs: number };
}

export interface Registry {
  /** The tools that passed the audit, which is made again whenever a server's list changes. */
  readonly tools: ReadonlyMap<string, Tool>;
  readonly findings: readonly Finding[];
  readonly servers: readonly McpServer[];
  /** Hears what the servers say unasked. Returns how to stop. */
  listen(listener: (notice: Notice) => void): () => void;
  /** Replaces the tools that come from the store, and audits again. */
  setInstalled(tools: readonly Tool[]): void;
  check(call: ToolCall): CheckedCall;
  /** Runs a call, judging nothing. A tool's failure is a result. It throws only if `signal` aborts. A `revision` on trial stands in for the tool. */
  call(call: ToolCall, context?: Partial<ToolContext>, revision?: Tool): Promise<ToolResult>;
  close(): Promise<void>;
}

/** Starts the servers, and audits every tool before any can be called. */
export async function openRegistry(options: RegistryOptions = {}): Promise<Registry> {
  const { toolTimeoutMs = 60_000, proxying, signal } = options;
  const listeners = new Set<(notice: Notice) => void>();
  const named = proxying ? createNamer(proxying.reserved) : (all: readonly Tool[]) => all;
  const servers: McpServer[] = [];
  let installed: readonly Tool[] = [];
  let audited: { tools: Map<string, Tool>; findings: Finding[] } | undefined;

  function current() {
    if (audited) return audited;
    const { passed, findings } = audit(
      named([...(options.tools ?? []), ...installed, ...servers.flatMap(({ tools }) => tools)]),
    );
    audited = { tools: new Map(passed.map((tool) => [tool.name, tool])), findings };
    return audited;
  }
  function onNotice(notice: Notice) {
    if (notice.method === "notifications/tools/list_changed") audited = undefined;
    for (const listener of listeners) listener(notice);
  }

  for (const [name, config] of Object.entries(options.mcpServers ?? {})) {
    servers.push((await import("./mcp/server.js")).createServer(name, config, onNotice));
  }
  const allUp = new AbortController();
  void Promise.all(servers.map((server) => server.start())).then(() => allUp.abort());
  const waiting = signal ? AbortSignal.any([signal, allUp.signal]) : allUp.signal;
  await pause(proxying?.waitMs ?? LONGEST_WAIT_MS, waiting);

  return {
    servers,
    get tools() {
      return current().tools;
    },
    get findings() {
      return [...servers.flatMap(({ findings }) => findings), ...current().findings];
    },
    listen(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
    setInstalled(tools) {
      installed = tools;
      audited = undefined;
    },
    check: (call) => checkCall(current().tools.get(call.name), call),

    async call(call, context = {}, revision = undefined) {
      const tool = revision ?? current().tools.get(call.name);
      const checked = checkCall(tool, call);
      if (tool && checked.kind === "valid")
        return callWithin(tool.timeoutMs ?? toolTimeoutMs, tool, checked.arguments, context);
      return {
        value: "detail" in checked ? checked.detail : "There is no such tool.",
        isError: true,
      };
    },

    async close() {
      await Promise.all(servers.map((server) => server.close()));
    },
  };
}

function checkCall(tool: Tool | undefined, call: ToolCall): CheckedCall {
  if (!tool) return { kind: "unknown_tool" };
  const read = readArguments(call);
  try {
    const detail = read.kind === "valid" && tool.validate(read.arguments);
    return detail ? { kind: "invalid_arguments", detail } : read;
  } catch (error) {
    const detail = `the arguments could not be checked against its schema: ${messageOf(error)}`;
    return { kind: "invalid_arguments", detail };
  }
}

/** Stops waiting even for a tool that ignores its signal. */
async function callWithin(
  timeoutMs: number,
  tool: Tool,
  args: ToolArguments,
  context: Partial<ToolContext>,
): Promise<ToolResult> {
  const { signal } = context;
  signal?.throwIfAborted();
  const answered = new AbortController();
  const abandoned = new AbortController();
  const waiting = signal ? AbortSignal.any([signal, answered.signal]) : answered.signal;

  const result = await Promise.race([
    tool.call(args, { ...context, signal: abandoned.signal }).catch((error) => ({
      value: messageOf(error),
      isError: true,
      ...(error instanceof Unanswered && { isUncertain: true }),
    })),
    pause(Math.min(timeoutMs, LONGEST_WAIT_MS), waiting),
  ]);
  answered.abort();
  if (result) return result;

  abandoned.abort();
  signal?.throwIfAborted();
  const value = `${tool.name} did not answer in ${timeoutMs / 1000} s. It may or may not have taken effect.`;
  return { value, isError: true, isUncertain: true };
}
