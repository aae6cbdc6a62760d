import type { ToolCall } from "@keelson/core-contracts";
import { parseJsonObject } from "@keelson/core-contracts";
import { deriveEventId } from "@keelson/event-store";
import { PromptDelegated, type Recorder } from "@keelson/runs";
import { readContent, readScheduledPrompt, readTypedText } from "@keelson/safety";
import { hashWithSecret } from "./namer.js";
import { listTools, type WireTurn } from "./protocols/protocol.js";
import type { ModelProxyDeps, ProxyRequest } from "./request.js";

/*
 * A client sends some of a model's words back in the user's role: a subagent's prompt, a scheduled
 * one, and a skill with its arguments. Were they the user's, a model could vouch for any value.
 */

/** Such as Claude Code's `Task` and `Agent`, and Codex's `spawn_agent` and `send_input`. */
const DELEGATING_TOOL = /agent|delegat|(^|\.)(task|send_input)$/i;
const PROMPT_FIELDS = ["prompt", "message", "task", "input"];

function listPrompts(call: ToolCall): string[] {
  const given = DELEGATING_TOOL.test(call.name) ? parseJsonObject(call.arguments) : undefined;
  return [readScheduledPrompt(call), ...PROMPT_FIELDS.map((field) => given?.[field])].flatMap(
    (prompt) => (typeof prompt === "string" && prompt.trim()) || [],
  );
}

/** Each text of a user's turn that could be a whole prompt. A client may put its own reminders around one. */
function listTexts(turn: WireTurn): string[] {
  if (turn.kind !== "user") return [];
  return readContent(turn.content).texts.flatMap((text) =>
    text.includes("</") ? [text.trim(), readTypedText(text).text] : text.trim(),
  );
}

const toIdentity = ({ secret, caller }: ProxyRequest, prompt: string) =>
  `delegation of ${hashWithSecret(secret, JSON.stringify([caller.entityId, caller.onBehalfOf?.endUser, prompt]))}`;

/** Journals a keyed digest of each prompt in these calls, unless it only repeats a message of the user's. */
export async function recordDelegations(
  request: ProxyRequest,
  recorder: Recorder,
  turns: readonly WireTurn[],
  calls: readonly ToolCall[],
): Promise<void> {
  for (const prompt of new Set(calls.flatMap(listPrompts)))
    if (!turns.some((turn) => listTexts(turn).includes(prompt)))
      await recorder.recordEvent(
        PromptDelegated,
        {},
        { origin: "agent", identity: toIdentity(request, prompt) },
      );
}

/** The user's turns that a model wrote, in any conversation of this caller's. With no tools, there is no call to vouch for. */
export async function findDelegatedTurns(
  { database, journal }: ModelProxyDeps,
  request: ProxyRequest,
  turns: readonly WireTurn[],
): Promise<Set<WireTurn>> {
  if (listTools(request.body).length === 0) return new Set();
  const candidates = turns.flatMap((turn) =>
    listTexts(turn).map((text) => ({
      turn,
      id: deriveEventId(request.project, toIdentity(request, text)),
    })),
  );
  const stored = await journal.stored(database, [...new Set(candidates.map(({ id }) => id))]);
  return new Set(candidates.flatMap(({ turn, id }) => (stored.has(id) ? turn : [])));
}

/**
 * Splits the user's turn that follows a `Skill` call's result. Claude Code puts the skill there, with
 * the model's arguments filled in. Only what comes after an interruption was typed.
 */
export function splitSkillTurn(content: unknown): { skill: unknown; typed: unknown[] } {
  if (!Array.isArray(content)) return { skill: content, typed: [] };
  const at = content.findLastIndex((block) =>
    /^\[Request interrupted by user[^\]]*\]\s*$/.test(block?.text),
  );
  return at < 0
    ? { skill: content, typed: [] }
    : { skill: content.slice(0, at), typed: content.slice(at) };
}
