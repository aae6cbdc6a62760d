import type { ToolCall } from "@keelson/core-contracts";
import { nestsTooDeep } from "@keelson/core-contracts";
import { readJson, writeJson } from "@keelson/inference";

const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"\s*(:)?/g;
const namesIn = (json: string) => [...json.matchAll(STRING)].filter(([, colon]) => colon).length;

/** Parsers disagree about a name that is given twice, so such arguments go out as they were read. */
export function normaliseArguments(call: ToolCall): ToolCall {
  const read = nestsTooDeep(call.arguments) ? undefined : readJson(call.arguments);
  if (!read) return call.arguments.trim() === "" ? { ...call, arguments: "{}" } : call;
  const written = writeJson(read);
  return namesIn(written) === namesIn(call.arguments) ? call : { ...call, arguments: written };
}
