import { parseJsonObject } from "@keelson/core-contracts";
import type { GateHooks } from "../clients/client.js";
import type { Hook } from "./hook-host.js";
import { runMemoryHook } from "./memory-hook.js";
import type { HookPayload } from "./payload.js";

/**
 * A transcript is otherwise stored when a turn ends, which is too late for a memory tool that quotes
 * the turn's own prompt. If this fails the call goes ahead, and the tool says that it lacks the quote.
 */
export async function storeQuotedTurn(hook: Hook, gate: GateHooks, payload: HookPayload) {
  const { remembers, hooks, env } = hook;
  if (!remembers || hooks.turnsFrom !== "transcript" || !gate.before.includes(payload.event))
    return;
  const call = gate.readCall(payload, env);
  if (!call?.name.startsWith("mcp__keelson__memory_") || !parseJsonObject(call.arguments)?.quote)
    return;
  await runMemoryHook(hook, "pause", payload, {}).catch(() => {});
}
