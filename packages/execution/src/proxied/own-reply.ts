import type { ToolCall } from "@keelson/core-contracts";
import { type Json, type Protocol, writeJson } from "@keelson/inference/internal";
import type { ProxyDeps, Relayed } from "./exchange.js";

/** A reply that no provider gave, whole or as a stream. */
export function ownReply(
  { now }: ProxyDeps,
  protocol: Protocol,
  request: Json,
  calls: readonly ToolCall[],
  { id, run }: { id: string; run: string },
): Relayed {
  const { whole, events } = protocol.replyWith(calls, request, {
    id,
    created: Math.floor(now() / 1000),
  });
  return {
    status: 200,
    run,
    ...(request.stream === true ? { events } : { text: writeJson(whole) }),
  };
}
