import type { Json } from "@keelson/inference";
import { toolsIn } from "./protocol.js";

const field = (value: unknown, name: string) => (value as Json | null | undefined)?.[name];

/**
 * The functions that a reply to this request may call of its own accord, and how many at once. There are none where the
 * request forces or forbids a call, wants several replies, or has the model think, since a turn without its thinking is refused.
 */
export function toolChoicesIn(request: Json): { names: string[]; atOnce: number } {
  const { tool_choice: choice, thinking, n, parallel_tool_calls: isParallel } = request;
  const isFree = (field(choice, "type") ?? choice ?? "auto") === "auto";
  const thinks = (field(thinking, "type") ?? "disabled") !== "disabled";
  const tools = isFree && !thinks && (n ?? 1) === 1 ? toolsIn(request) : [];
  const functions = tools.filter((tool) => tool?.type === "function" || tool?.input_schema);
  return {
    names: functions.map((tool) => `${field(tool?.function, "name") ?? tool?.name}`),
    atOnce: isParallel === false || field(choice, "disable_parallel_tool_use") ? 1 : Infinity,
  };
}
