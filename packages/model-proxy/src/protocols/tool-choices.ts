import type { Json } from "@keelson/inference";
import { listTools } from "./protocol.js";

const getField = (value: unknown, name: string) => (value as Json | null | undefined)?.[name];

/**
 * Reads which functions a reply may freely call, and how many at once. There are none if the request
 * forces or forbids a call, wants several replies, or turns thinking on, since providers refuse a turn
 * that lacks its thinking.
 */
export function readToolChoices(request: Json): { names: string[]; atOnce: number } {
  const { tool_choice: choice, thinking, n, parallel_tool_calls: isParallel } = request;
  const isFree = (getField(choice, "type") ?? choice ?? "auto") === "auto";
  const thinks = (getField(thinking, "type") ?? "disabled") !== "disabled";
  const tools = isFree && !thinks && (n ?? 1) === 1 ? listTools(request) : [];
  const functions = tools.filter((tool) => tool?.type === "function" || tool?.input_schema);
  return {
    names: functions.map((tool) => `${getField(tool?.function, "name") ?? tool?.name}`),
    atOnce: isParallel === false || getField(choice, "disable_parallel_tool_use") ? 1 : Infinity,
  };
}
