import { z } from "zod";

/** A call as a model proposed it. `arguments` is its own text, which may not be valid JSON. */
export const ToolCall = z.object({ id: z.string(), name: z.string(), arguments: z.string() });
export type ToolCall = z.infer<typeof ToolCall>;

/** What a model is told about a tool. */
export interface ToolDescription {
  readonly name: string;
  readonly description: string;
  readonly inputSchema: Readonly<Record<string, unknown>>;
}

export interface ToolResult {
  readonly text: string;
  readonly isError: boolean;
}

export type ToolArguments = Readonly<Record<string, unknown>>;

/** A call, once the registry has looked up its tool and validated its arguments. */
export type CheckedCall =
  | { readonly kind: "valid"; readonly arguments: ToolArguments }
  | { readonly kind: "unknown_tool" }
  | { readonly kind: "invalid_arguments"; readonly detail: string };
