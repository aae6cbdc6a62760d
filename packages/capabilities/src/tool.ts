import type { ToolArguments, ToolDescription, ToolResult } from "@keelson/core-contracts";

export interface Tool extends ToolDescription {
  /** `function`, or `mcp:` and the server's name. */
  readonly source: string;
  /** Whether running a call twice is the same as running it once. A server's own claim never counts. */
  readonly idempotent: boolean;
  /** What is wrong with the arguments, if anything. */
  validate(args: ToolArguments): string | undefined;
  call(args: ToolArguments, signal: AbortSignal): Promise<ToolResult>;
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
