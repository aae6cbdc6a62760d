import {
  type CheckedCall,
  messageOf,
  parseJsonObject,
  pause,
  type ToolArguments,
  type ToolCall,
  type ToolResult,
} from "@keelson/core-contracts";
import { audit } from "./audit.js";
import type { McpServerConfig } from "./mcp/server-config.js";
import type { Finding, Tool } from "./tool.js";

export interface RegistryOptions {
  readonly tools?: readonly Tool[];
  readonly mcpServers?: Readonly<Record<string, McpServerConfig>>;
  /** For one call. A minute by default. */
  readonly toolTimeoutMs?: number;
}

export interface Registry {
  /** The tools that passed the audit. */
  readonly tools: ReadonlyMap<string, Tool>;
  readonly findings: readonly Finding[];
  check(call: ToolCall): CheckedCall;
  /** Runs a call, judging nothing. A tool's failure is a result. It throws only if `signal` aborts. */
  call(call: ToolCall, signal?: AbortSignal): Promise<ToolResult>;
  close(): Promise<void>;
}

/** Starts the servers, and audits every tool before any can be called. */
export async function openRegistry(options: RegistryOptions = {}): Promise<Registry> {
  const { toolTimeoutMs = 60_000 } = options;
  const connections = await Promise.all(
    Object.entries(options.mcpServers ?? {}).map(async ([name, config]) =>
      (await import("./mcp/connect.js")).connect(name, config),
    ),
  );
  const audited = audit([...(options.tools ?? []), ...connections.flatMap(({ tools }) => tools)]);
  const tools = new Map(audited.passed.map((tool) => [tool.name, tool]));

  return {
    tools,
    findings: [...connections.flatMap(({ findings }) => findings), ...audited.findings],
    check: (call) => checkCall(tools.get(call.name), call),

    async call(call, signal) {
      const tool = tools.get(call.name);
      const checked = checkCall(tool, call);
      if (tool && checked.kind === "valid") {
        return callWithin(toolTimeoutMs, tool, checked.arguments, signal);
      }
      return {
        text: "detail" in checked ? checked.detail : "There is no such tool.",
        isError: true,
      };
    },

    async close() {
      await Promise.all(connections.map((connection) => connection.close()));
    },
  };
}

function checkCall(tool: Tool | undefined, call: ToolCall): CheckedCall {
  if (!tool) return { kind: "unknown_tool" };
  // Models send no text at all for a tool that takes no arguments.
  const args = parseJsonObject(call.arguments.trim() || "{}");
  if (!args) return { kind: "invalid_arguments", detail: "the arguments must be a JSON object." };
  const detail = tool.validate(args);
  return detail ? { kind: "invalid_arguments", detail } : { kind: "valid", arguments: args };
}

/** Stops waiting even for a tool that ignores its signal. */
async function callWithin(
  timeoutMs: number,
  tool: Tool,
  args: ToolArguments,
  signal?: AbortSignal,
): Promise<ToolResult> {
  signal?.throwIfAborted();
  const answered = new AbortController();
  const abandoned = new AbortController();
  const waiting = signal ? AbortSignal.any([signal, answered.signal]) : answered.signal;

  const result = await Promise.race([
    tool.call(args, abandoned.signal).catch((error) => ({ text: messageOf(error), isError: true })),
    pause(timeoutMs, waiting),
  ]);
  answered.abort();
  if (result) return result;

  abandoned.abort();
  signal?.throwIfAborted();
  const text = `${tool.name} did not answer in ${timeoutMs / 1000} s. It may or may not have taken effect.`;
  return { text, isError: true };
}
