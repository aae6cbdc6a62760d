import {
  type CheckedCall,
  getErrorMessage,
  pause,
  readArguments,
  type ToolArguments,
  type ToolCall,
  type ToolResult,
} from "@keelson/core-contracts";
import { auditTools } from "./audit-tools.js";
import type { McpNotification, McpServer } from "./mcp/server.js";
import type { McpServerConfig } from "./mcp/server-config.js";
import { createNamer } from "./naming.js";
import type { AuditFinding, Tool, ToolContext } from "./tool.js";
import { isUnanswered } from "./unanswered-error.js";

/** A timer that is set for longer fires at once. */
const LONGEST_WAIT_MS = 2 ** 31 - 1;

/** What `openRegistry` takes. */
export interface RegistryOptions {
  readonly tools?: readonly Tool[];
  readonly mcpServers?: Readonly<Record<string, McpServerConfig>>;
  /** The time limit for one call. A minute by default. */
  readonly toolTimeoutMs?: number;
  /** Stops the wait for servers to start. */
  readonly signal?: AbortSignal;
  /** @internal With this, an MCP tool whose name is reserved, repeated or not portable is renamed, and not left out. */
  readonly reservedNames?: readonly string[];
  /** @internal For a proxy, which must keep no client waiting. A server that is slower joins when it is ready. */
  readonly startWaitMs?: number;
}

/** An agent's tools, from functions, MCP servers and installed code. */
export interface Registry {
  /** The tools that passed the audit, which is made again whenever a server's list changes. */
  readonly tools: ReadonlyMap<string, Tool>;
  /** The problems that the audit found, and the servers that did not start. */
  readonly findings: readonly AuditFinding[];
  readonly servers: readonly McpServer[];
  /** Subscribes to the servers' notifications, and returns a function that unsubscribes. */
  listen(listener: (notice: McpNotification) => void): () => void;
  /** Replaces the tools that come from the store, and audits again. */
  setInstalled(tools: readonly Tool[]): void;
  /** Looks up a call's tool and validates its arguments, without running it. */
  check(call: ToolCall): CheckedCall;
  /**
   * Runs a call, and applies no policy. A tool's failure is returned as a result, and this throws
   * only if `signal` aborts. A `revision` that is on trial is called instead of the registered
   * tool.
   */
  call(call: ToolCall, context?: Partial<ToolContext>, revision?: Tool): Promise<ToolResult>;
  close(): Promise<void>;
}

/** Starts the servers, and audits every tool before any can be called. */
export async function openRegistry(options: RegistryOptions = {}): Promise<Registry> {
  const { toolTimeoutMs = 60_000, reservedNames, startWaitMs = LONGEST_WAIT_MS, signal } = options;
  const listeners = new Set<(notice: McpNotification) => void>();
  const assignNames = reservedNames ? createNamer(reservedNames) : (all: readonly Tool[]) => all;
  const servers: McpServer[] = [];
  let installed: readonly Tool[] = [];
  let audited: { tools: Map<string, Tool>; findings: AuditFinding[] } | undefined;

  function getAudited() {
    if (audited) return audited;
    const { passed, findings } = auditTools(
      assignNames([
        ...(options.tools ?? []),
        ...installed,
        ...servers.flatMap(({ tools }) => tools),
      ]),
    );
    audited = { tools: new Map(passed.map((tool) => [tool.name, tool])), findings };
    return audited;
  }
  function onNotice(notice: McpNotification) {
    if (notice.method === "notifications/tools/list_changed") audited = undefined;
    for (const listener of listeners) listener(notice);
  }

  for (const [name, config] of Object.entries(options.mcpServers ?? {})) {
    servers.push((await import("./mcp/server.js")).createServerConnection(name, config, onNotice));
  }
  const allUp = new AbortController();
  void Promise.all(servers.map((server) => server.start())).then(() => allUp.abort());
  const waiting = signal ? AbortSignal.any([signal, allUp.signal]) : allUp.signal;
  await pause(startWaitMs, waiting);

  return {
    servers,
    get tools() {
      return getAudited().tools;
    },
    get findings() {
      return [...servers.flatMap(({ findings }) => findings), ...getAudited().findings];
    },
    listen(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
    setInstalled(tools) {
      installed = tools;
      audited = undefined;
    },
    check: (call) => checkCall(getAudited().tools.get(call.name), call),

    async call(call, context = {}, revision = undefined) {
      const tool = revision ?? getAudited().tools.get(call.name);
      const checked = checkCall(tool, call);
      if (tool && checked.kind === "valid")
        return callWithTimeout(tool.timeoutMs ?? toolTimeoutMs, tool, checked.arguments, context);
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
    const detail = `the arguments could not be checked against its schema: ${getErrorMessage(error)}`;
    return { kind: "invalid_arguments", detail };
  }
}

/** Stops waiting even for a tool that ignores its signal. */
async function callWithTimeout(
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
      value: getErrorMessage(error),
      isError: true,
      ...(isUnanswered(error) && { isUncertain: true }),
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
