import { existsSync } from "node:fs";
import type { Conversation } from "@keelson/checkpoint";
import {
  coreFault,
  getErrorMessage,
  isAccessFault,
  isTrustedOrigin,
  parseJsonObject,
  type ToolArguments,
  type ToolCall,
} from "@keelson/core-contracts";
import { readMidTurnSpeech } from "@keelson/memory";
import {
  findRepository,
  identifyClient,
  loadStoreConfig,
  markUnrecorded,
  resolvePolicyFile,
} from "@keelson/runtime/gate";
import type { GateHooks } from "../clients/client.js";
import { isPaused } from "../guard/pause.js";
import { recordOutcome } from "../guard/tally.js";
import { isHooked } from "./find-sender.js";
import type { Hook } from "./hook-host.js";
import { findWorkspaceRoot, locateClient } from "./locate-client.js";
import type { HookPayload } from "./payload.js";

/* The checkpoint's part of a hook: a call, its result, or a prompt. */

const OWN_TOOLS = "mcp__keelson__";

/** Whether an event comes before its call, so that the answer can still stop that. */
export const canRefuse = ({ before, alsoBefore = [] }: GateHooks, event: string) =>
  before.includes(event) || alsoBefore.includes(event);

/** What to print before or after a call. Printing nothing raises no objection, and leaves the client's own prompts in force. */
export async function guardCall(
  given: Hook,
  client: GateHooks,
  payload: HookPayload,
): Promise<object | undefined> {
  if (isPaused(given.env)) return undefined;
  const { event } = payload;
  const isBefore = canRefuse(client, event);
  const gate =
    isBefore && (await client.isUnattended?.(given, payload)) ? { ...client, asks: false } : client;
  const hook = { ...given, gate };
  const call = gate.readCall(payload, hook.env);
  if (!call) throw coreFault("invalid_input", "The hook was given no tool_name.");
  const better = isBefore ? gate.findBetterEvent?.(payload) : undefined;
  const judges = isBefore && !(better && isHooked(hook.name, better));
  // Keelson's own server judges and admits what it is asked, and must not use an approval up twice.
  const isOwnTool = call.name.startsWith(OWN_TOOLS) && (payload.server ?? "keelson") === "keelson";
  const result = gate.after.includes(event) && !isOwnTool ? gate.readResult(payload) : undefined;
  if (!judges && !result) return undefined;

  async function guard({ conversation, announce, warning }: HookConversation, call: ToolCall) {
    if (judges) await hearMidTurnSpeech(conversation, hook, payload);
    if (isOwnTool) {
      await announce({
        tool: call.name.slice(OWN_TOOLS.length),
        arguments: parseJsonObject(call.arguments) ?? {},
      });
      return undefined;
    }
    const { proceeds = true, printed } = judges
      ? await judgeCall(hook, conversation, gate, call, event, warning)
      : {};
    if (!proceeds || !result) return printed;
    const isError = result.isError || (await gate.hasFailed?.(payload)) === true;
    const admitted = await conversation.admit(call, { ...result, isError });
    if (admitted.admission.outcome === "accept") return printed;
    recordOutcome(hook.env, admitted.admission.outcome);
    return conversation.isObserving() ? printed : gate.replace(admitted, payload);
  }

  try {
    return await withConversation(hook, payload, (opened) => guard(opened, call), call);
  } catch (error) {
    if (isAccessFault(error) && isBefore)
      return gate.stop(
        "deny",
        `Keelson refused ${call.name}, since this agent has no access here: ${error.message}`,
        event,
      );
    // Whoever only observes has asked that the policy stop nothing.
    if (!hook.observes) throw error;
    if (!isBefore) await noteUnrecorded(hook, payload);
    return { systemMessage: `Keelson could not observe this call: ${getErrorMessage(error)}` };
  }
}

/** The model reads a result, or a prompt that a machine wrote, even if its hook fails. */
export async function noteUnrecorded({ env }: Hook, { conversation }: HookPayload): Promise<void> {
  // Settings that name no store fail every hook of the conversation, so no call is let through.
  const store = await loadStoreConfig(env).catch(() => undefined);
  if (store && conversation) markUnrecorded(store, conversation);
}

/** No hook reports a reason for refusing a call, or a prompt that was queued. Claude Code's transcript has them. */
async function hearMidTurnSpeech(
  conversation: Conversation,
  { name }: Hook,
  { transcript }: HookPayload,
) {
  if (name !== "claude-code" || !transcript) return;
  for (const { id, text, origin } of await readMidTurnSpeech(transcript))
    await conversation.hear("user", text, {
      key: `of line ${id}`,
      origin: isTrustedOrigin(origin) ? undefined : origin,
    });
}

async function judgeCall(
  hook: Hook,
  conversation: Conversation,
  gate: GateHooks,
  call: ToolCall,
  event: string,
  warning?: string,
) {
  const { verdict, proceeds, hold, message = "" } = await conversation.judge(call);
  recordOutcome(hook.env, verdict.verdict);
  const systemMessage = [warning, proceeds && message].filter(Boolean).join("\n") || undefined;
  if (proceeds) return { proceeds, printed: systemMessage ? { systemMessage } : undefined };
  const asks = verdict.verdict === "ask" && gate.asks;
  const advice =
    asks && hold && gate.maySkipPrompt?.(hook.env)
      ? ` If nobody was asked, it did not run. Do not work around this. Tell the user why, and that "keelson approve ${hold}" in a terminal allows it once. Once they have, make the same call again.`
      : "";
  const stop = gate.stop(asks ? "ask" : "deny", message + advice, event);
  return { proceeds, printed: { systemMessage, ...stop } };
}

/** Puts the prompt, if there is one, before the checkpoint. Returns what the user should be warned of. */
export async function hearPrompt(hook: Hook, payload: HookPayload): Promise<string | undefined> {
  if (!existsSync(resolvePolicyFile(hook.env))) return undefined;
  const { prompt, author } = payload;
  return withConversation(hook, payload, async ({ conversation, warning }) => {
    if (prompt && author === "machine")
      await conversation.hear("system", prompt, { origin: "external" });
    else if (prompt) await conversation.hear("user", prompt, { isTyped: author === "user" });
    if (isPaused(hook.env))
      return "Keelson's guard is PAUSED, and checks no call. To turn it on again: keelson guard resume";
    return conversation.isObserving()
      ? "Keelson is ONLY OBSERVING: it records verdicts, and stops no call."
      : warning;
  });
}

interface HookConversation {
  readonly conversation: Conversation;
  announce(call: { tool: string; arguments: ToolArguments }): Promise<void>;
  /** A mistake in the policy file, which the last good one has covered for. */
  readonly warning?: string;
}

/** Opens the store and the client's conversation, for as long as `use` takes. */
function withConversation<Result>(
  hook: Hook,
  payload: HookPayload,
  use: (opened: HookConversation) => Promise<Result>,
  call?: ToolCall,
) {
  const { host, env, name, observes } = hook;
  return host.withGate(env, async ({ gate, warning }) => {
    const place = locateClient(hook, payload);
    const caller = await identifyClient(gate, place);
    if (!payload.conversation)
      throw coreFault("invalid_input", "The hook was given no session_id.");
    const root = findWorkspaceRoot(payload, call) ?? place.root;
    const options = {
      entrance: name,
      conversation: payload.conversation,
      clientAsks: hook.gate?.asks,
      personAnswers: hook.gate?.personAnswers?.(payload) && !hook.gate.maySkipPrompt?.(env),
      folder: place.folder,
      root: findRepository(root)?.top ?? root,
      observes,
      delivery: hook.id,
    };
    const announce: HookConversation["announce"] = (call) => gate.announce(caller, options, call);
    return use({ conversation: gate.conversation(caller, options), announce, warning });
  });
}
