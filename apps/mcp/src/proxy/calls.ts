import { randomUUID } from "node:crypto";
import type { Conversation } from "@keelson/checkpoint";
import type { ToolArguments } from "@keelson/core-contracts";
import type { Keelson } from "@keelson/runtime";
import { type AdmittedOutput, MARK_NOTICE } from "@keelson/safety";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import type { RelayOptions } from "./relay-options.js";

/** Calls another server's tool, or Keelson's paging tool, through the checkpoint. */
export async function callGuardedTool(
  { host: { registry } }: Keelson,
  conversation: Conversation,
  { name, arguments: args = {} }: { name: string; arguments?: ToolArguments },
  relaying: RelayOptions,
): Promise<CallToolResult> {
  const call = { id: randomUUID(), name, arguments: JSON.stringify(args) };
  const { output, message = "" } = await conversation.call(call, () =>
    registry.call(call, relaying),
  );
  if (!output) return { content: [{ type: "text", text: message }], isError: true };
  if (message) relaying.warn(message);
  const result = toToolResult(output);
  if (output.admission.outcome !== "redact" || conversation.isObserving()) return result;
  return { ...result, content: [...(result.content ?? []), { type: "text", text: MARK_NOTICE }] };
}

function toToolResult({ value, isError, handle }: AdmittedOutput): CallToolResult {
  // A client checks any other result against the tool's output schema, which a notice would fail.
  const failure = (isError || handle !== undefined) && { isError: true };
  return typeof value === "string"
    ? { content: [{ type: "text", text: value }], ...failure }
    : { ...(value as CallToolResult), ...failure };
}
