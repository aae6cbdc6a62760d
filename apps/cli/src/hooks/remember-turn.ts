import { existsSync } from "node:fs";
import { pause } from "@keelson/core-contracts";
import { deriveTurnMessageId, readTail } from "@keelson/memory";
import type { HostApi } from "@keelson/runtime";
import { createEchoFilter, readTypedText } from "@keelson/safety";
import type { HookPhase } from "../clients/client.js";
import type { Hook } from "./hook-host.js";
import type { HookPayload } from "./payload.js";

/** Stores what has been said, from wherever this client makes it known. */
export async function captureTurn(
  phase: HookPhase,
  store: (turn: Parameters<HostApi["storeTurn"]>[1]) => Promise<void>,
  hook: Hook,
  payload: HookPayload,
) {
  const { transcript, conversation, turn, prompt, author, reply } = payload;
  if (phase === "start") return;
  if (hook.hooks.turnsFrom === "transcript") {
    if (phase === "prompt" || !transcript) return;
    if (reply) await waitForReply(transcript, reply);
    if (existsSync(transcript)) await store({ path: transcript, recordsCalls: true });
    return;
  }

  const typed = author === "machine" ? "" : readTypedText(prompt).text;
  const echoes = createEchoFilter();
  echoes.hear(prompt ?? "");
  const [role, content] =
    phase === "prompt" ? ["user", typed] : ["assistant", echoes.remove(reply ?? "")];
  if (content.trim() && conversation) {
    const id = turn ? deriveTurnMessageId(conversation, turn, { role, content }) : hook.id;
    await store({ conversation, messages: [{ id, role, content }] });
  }
  // Where no hook sees Codex's calls, its rollout has them for the record of work.
  const needsCalls = hook.name === "codex" && !hook.gate && phase === "reply";
  if (needsCalls && transcript && existsSync(transcript))
    await store({ path: transcript, recordsCalls: true });
}

/** Claude Code says that a turn has ended a moment before its last reply reaches the transcript. */
async function waitForReply(transcript: string, reply: string): Promise<void> {
  const ending = JSON.stringify(reply.trim().split("\n").at(-1)).slice(1, -1);
  for (let tries = 0; tries < 20; tries += 1) {
    const tail = await readTail(transcript, 256 * 1024);
    if (tail.includes(ending, Math.max(tail.lastIndexOf('"type":"user"'), 0))) return;
    await pause(50);
  }
}
