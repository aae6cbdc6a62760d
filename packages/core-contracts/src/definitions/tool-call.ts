import { z } from "zod";
import { MAX_NESTING, nestsTooDeep, parseJsonObject } from "../input/text.js";

/** A call as a model proposed it. `arguments` is its own text, which may not be valid JSON. */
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
}

export type ToolArguments = Readonly<Record<string, unknown>>;

/** A call, once the registry has looked up its tool and validated its arguments. */
export type CheckedCall =
  | { readonly kind: "valid"; readonly arguments: ToolArguments }
  | { readonly kind: "unknown_tool" }
  | { readonly kind: "invalid_arguments"; readonly detail: string };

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

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const isInexact = (token: string) =>
  /^-?\d+$/.test(token)
    ? !Number.isSafeInteger(Number(token))
    : Math.abs(Number(token)) === Infinity;

/** The call with each number that a float cannot hold, such as a long id, written as text. */
export function withExactNumbers(call: ToolCall): ToolCall {
  if (!/\d{16}|\d[eE]\+?\d{3}/.test(call.arguments)) return call;
  const quoted = call.arguments.replace(STRING_OR_NUMBER, (token) =>
    isInexact(token) ? `"${token}"` : token,
  );
  return quoted === call.arguments ? call : { ...call, arguments: quoted };
}
