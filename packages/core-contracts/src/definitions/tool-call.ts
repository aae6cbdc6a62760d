import { z } from "zod";
import { MAX_NESTING, nestsTooDeep, parseJsonObject, quoteInexactNumbers } from "../input/text.js";

/** A tool call as a model proposed it. `arguments` is the model's own text, which may not be valid JSON. */
export const ToolCall = z.object({ id: z.string(), name: z.string(), arguments: z.string() });
export type ToolCall = z.infer<typeof ToolCall>;

/** What a model is told about a tool. */
export interface ToolDescription {
  readonly name: string;
  readonly description: string;
  readonly inputSchema: Readonly<Record<string, unknown>>;
}

/** What a tool gave back: text, or any JSON value, such as an MCP result. */
export interface ToolResult {
  readonly value: unknown;
  readonly isError: boolean;
  /** The tool never answered, so the call may or may not have taken effect. */
  readonly isUncertain?: boolean;
}

/** A tool call's arguments, parsed from JSON. */
export type ToolArguments = Readonly<Record<string, unknown>>;

/** A call, once the registry has looked up its tool and validated its arguments. */
export type CheckedCall =
  | { readonly kind: "valid"; readonly arguments: ToolArguments }
  | { readonly kind: "unknown_tool" }
  | { readonly kind: "invalid_arguments"; readonly detail: string };

/** Parses a call's arguments as a JSON object, or says why they are invalid. It checks no schema. */
export function readArguments(call: ToolCall): Exclude<CheckedCall, { kind: "unknown_tool" }> {
  if (nestsTooDeep(call.arguments))
    return {
      kind: "invalid_arguments",
      detail: `the arguments may nest at most ${MAX_NESTING} deep.`,
    };
  // Models send no text at all for a tool that takes no arguments.
  const args = parseJsonObject(call.arguments.trim() || "{}");
  if (args) return { kind: "valid", arguments: args };
  return { kind: "invalid_arguments", detail: "the arguments must be a JSON object." };
}

/** Applies `quoteInexactNumbers` to a call's arguments. Returns the same object if nothing changes. */
export function quoteInexactArguments(call: ToolCall): ToolCall {
  const quoted = quoteInexactNumbers(call.arguments);
  return quoted === call.arguments ? call : { ...call, arguments: quoted };
}
