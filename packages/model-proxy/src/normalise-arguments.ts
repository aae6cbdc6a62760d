import type { ToolCall } from "@keelson/core-contracts";
import { nestsTooDeep } from "@keelson/core-contracts";
import { readJson, writeJson } from "@keelson/inference";

const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"\s*(:)?/g;
const countKeys = (json: string) => [...json.matchAll(STRING)].filter(([, colon]) => colon).length;

/** Parsers disagree about a repeated key, so such arguments are rewritten to the form that is judged. */
export function normaliseArguments(call: ToolCall): ToolCall {
  const read = nestsTooDeep(call.arguments) ? undefined : readJson(call.arguments);
  if (!read) return call.arguments.trim() === "" ? { ...call, arguments: "{}" } : call;
  const written = writeJson(read);
  return countKeys(written) === countKeys(call.arguments) ? call : { ...call, arguments: written };
}
