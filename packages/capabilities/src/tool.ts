import type {
  Caller,
  Origin,
  Sensitivity,
  ToolDescription,
  ToolResult,
} from "@keelson/core-contracts";
import type { ToolArguments } from "@keelson/core-contracts/internal";

export interface ToolContext {
  readonly signal: AbortSignal;
  /** Takes the parameters of an MCP progress notice. */
  readonly onProgress?: (progress: { progress: number; total?: number; message?: string }) => void;
  /** In one of Keelson's own runs: who calls, and the labels of all that the model has read. */
  readonly run?: {
    readonly id: string;
    readonly project: string;
    readonly caller: Caller;
    readonly origin: Origin;
    readonly sensitivity: Sensitivity;
  };
}

export interface Tool extends ToolDescription {
  /** `function`, `mcp:` and the server's name, or `code:` and a component's version. */
  readonly source: string;
  /** For a server's tool: the server, and the tool as that lists it. */
  readonly listing?: { readonly server: string; readonly definition: ToolDescription };
  /** Whether running a call twice is the same as running it once. A server's own claim never counts. */
  readonly idempotent: boolean;
  /** For one that keeps to a limit of its own, in place of the registry's. */
  readonly timeoutMs?: number;
  /** What is wrong with the arguments, if anything. */
  validate(args: ToolArguments): string | undefined;
  call(args: ToolArguments, context: ToolContext): Promise<ToolResult>;
}

export interface Finding {
  readonly code:
    | "server_unavailable"
    | "name_invalid"
    | "name_repeated"
    | "schema_invalid"
    | "description_missing";
  /** An `error` keeps its subject out of the registry. */
  readonly severity: "error" | "warning";
  /** A tool's or a server's name. */
  readonly subject: string;
  readonly message: string;
}
