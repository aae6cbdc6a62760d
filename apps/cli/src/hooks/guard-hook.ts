import { existsSync } from "node:fs";
import type { Conversation } from "@keelson/checkpoint/internal";
import { coreFault, isBarred, messageOf, parseJsonObject } from "@keelson/core-contracts/internal";
import {
  lastGoodPolicy,
  loadStore,
  openGate,
  policyFileOf,
  repositoryOf,
} from "@keelson/runtime/internal/gate";
import type { ClientHooks, GateHooks, HookPhase } from "../clients/client.js";
import type { ClientName } from "../clients/clients.js";
import { isPaused } from "../guard/pause.js";
import { recordOutcome } from "../guard/tally.js";
import { hookCaller } from "./hook-caller.js";
import type { Payload } from "./payload.js";

export interface HookOptions {
  readonly name: ClientName;
  readonly hooks: ClientHooks;
  /** Left out where tool calls are to be left alone. */
  readonly gate?: GateHooks;
  readonly remembers: boolean;
  readonly observes: boolean;
  /** Tells this build of the hook from any other. */
  readonly build: string;
}

interface Opened {
  readonly conversation: Conversation;
  readonly announce: (tool: string, args: Record<string, unknown>) => Promise<void>;
  /** A mistake in the policy file, which the last good one has covered for. */
  readonly warning?: string;
}

async function withConversation<Result>(
  { name, hooks, observes, build }: HookOptions,
  payload: Payload,
  use: (opened: Opened) => Promise<Result>,
) {
  const store = await loadStore(process.env);
  const file = policyFileOf(process.env);
  let warning: string | undefined;
  const policy = lastGoodPolicy(file, { home: store.surroundings.keelsonHome, build }, (error) => {
    warning = `Keelson: ${messageOf(error)}`;
  });

  const gate = await openGate({
    database: store.database,
    surroundings: store.surroundings,
    policy,
  });
  try {
    const { caller, folder, root } = await hookCaller(name, payload, { ...store, ...gate });
    if (!payload.conversation)
      throw coreFault("invalid_input", "The hook was given no session_id.");
    const options = {
      entrance: name,
      conversation: payload.conversation,
      clientAsks: hooks.gate?.asks,
      folder,
      root: repositoryOf(root)?.top ?? root,
      observes,
    };
    return await use({
      conversation: gate.conversation(caller, options),
      announce: (tool, args) => gate.announce(caller, options, tool, args),
      warning,
    });
  } finally {
    await gate.close();
  }
}

/** What to print before or after a call. Nothing raises no objection, and leaves the client's own prompts in force. */
export async function guardCall(
  options: HookOptions,
  gate: GateHooks,
  payload: Payload,
): Promise<object | undefined> {
  if (isPaused()) return undefined;
  const { event, call, server } = payload;
  if (!call) throw coreFault("invalid_input", "The hook was given no tool_name.");
  // Keelson's own server judges and admits what it is asked, and must not use an approval up twice.
  const own =
    call.name.startsWith(gate.ownTools) && (server ?? "keelson") === "keelson"
      ? call.name.slice(gate.ownTools.length)
      : undefined;
  if (own && event !== gate.before) return undefined;

  const work = withConversation(options, payload, async ({ conversation, announce, warning }) => {
    if (own) return void (await announce(own, parseJsonObject(call.arguments) ?? {}));
    if (event === gate.before) {
      const { verdict, proceeds, message = "" } = await conversation.judge(call);
      recordOutcome(verdict.verdict);
      const systemMessage = [warning, proceeds && message].filter(Boolean).join("\n") || undefined;
      if (!proceeds)
        return {
          systemMessage,
          ...gate.stop(verdict.verdict === "ask" && gate.asks ? "ask" : "deny", message),
        };
      return systemMessage ? { systemMessage } : undefined;
    }
    const admitted = await conversation.admit(call, gate.readResult(payload));
    if (admitted.admission.outcome === "accept") return undefined;
    recordOutcome(admitted.admission.outcome);
    return conversation.isObserving() ? undefined : gate.replace(admitted, payload);
  });
  return work.catch((error) => {
    if (isBarred(error) && event === gate.before)
      return gate.stop(
        "deny",
        `Keelson refused ${call.name}, since this agent has no access here: ${error.message}`,
      );
    // Whoever only observes has asked that the policy stop nothing.
    if (!options.observes) throw error;
    return { systemMessage: `Keelson could not observe this call: ${messageOf(error)}` };
  });
}

/** Notes the user's words, and returns what the user should be warned of. */
export async function guardTurn(
  options: HookOptions,
  moment: HookPhase,
  payload: Payload,
): Promise<string | undefined> {
  if ((moment !== "start" && moment !== "prompt") || !existsSync(policyFileOf(process.env)))
    return undefined;
  return withConversation(options, payload, async ({ conversation, warning }) => {
    if (payload.prompt && payload.isTyped) await conversation.hear("user", payload.prompt);
    if (isPaused())
      return "Keelson's guard is PAUSED, and checks no call. To turn it on again: keelson guard resume";
    return conversation.isObserving()
      ? "Keelson is ONLY OBSERVING: it records verdicts, and stops no call."
      : warning;
  });
}
