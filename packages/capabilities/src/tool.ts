import type {
  Caller,
  Origin,
  Sensitivity,
  ToolArguments,
  ToolDescription,
  ToolResult,
} from "@keelson/core-contracts";

/** What a tool is given, beside its arguments. */
export interface ToolContext {
  readonly signal: AbortSignal;
  /** Takes the parameters of an MCP progress notice. */
  readonly onProgress?: (progress: { progress: number; total?: number; message?: string }) => void;
  /** Set in Keelson's own runs: the caller, and the origin and sensitivity of everything that the model has read. */
  readonly run?: {
    readonly id: string;
    readonly project: string;
    readonly caller: Caller;
    readonly origin: Origin;
    readonly sensitivity: Sensitivity;
  };
}

/** A tool that a registry can call. */
export interface Tool extends ToolDescription {
  /** `function`, `mcp:` and the server's name, or `code:` and a component's version. */
  readonly source: string;
  /** For an MCP tool: the server's name, and the definition as that server lists it. */
  readonly listing?: { readonly server: string; readonly definition: ToolDescription };
  /** What a client must be told of the tool beside its definition, as MCP's `_meta`. */
  readonly meta?: Readonly<Record<string, unknown>>;
  /** Whether running a call twice is the same as running it once. A server's own claim never counts. */
  readonly idempotent: boolean;
  /** Replaces the registry's time limit for this tool. */
  readonly timeoutMs?: number;
  /** What is wrong with the arguments, if anything. */
  validate(args: ToolArguments): string | undefined;
  call(args: ToolArguments, context: ToolContext): Promise<ToolResult>;
}

/** A problem with a tool or an MCP server. */
export interface AuditFinding {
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
