import { existsSync } from "node:fs";
import { pause } from "@keelson/core-contracts";
import { deriveTurnMessageId, readTail } from "@keelson/memory";
import type { HostApi, Methods } from "@keelson/runtime";
import { createEchoFilter, readTypedText } from "@keelson/safety";
import type { HookPhase } from "../clients/client.js";
import type { Hook } from "./hook-host.js";
import type { HookPayload } from "./payload.js";

/** Leaves the client time to start, however slow the model is. */
const SUMMARY_SECONDS = 8;

/** Recalls what the model should be told at this phase, if anything. */
export async function recallContext(
  phase: HookPhase,
  keelson: Methods,
  { host }: Hook,
  { prompt, conversation }: HookPayload,
) {
  const typed = phase === "prompt" && readTypedText(prompt).text;
  if (typed)
    return (await keelson.glance({ prompt: typed, conversation, byMeaning: host.keepsModels }))
      .text;
  if (phase !== "start") return undefined;
  const { text, empty } = await keelson.resume({ waitSeconds: SUMMARY_SECONDS });
  return empty ? undefined : text;
}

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
    if (existsSync(transcript)) await store({ path: transcript });
    return;
  }

  const typed = author === "machine" ? "" : readTypedText(prompt).text;
  const echoes = createEchoFilter();
  echoes.hear(prompt ?? "");
  const [role, content] =
    phase === "prompt" ? ["user", typed] : ["assistant", echoes.remove(reply ?? "")];
  if (!content.trim() || !conversation) return;
  const id = turn ? deriveTurnMessageId(conversation, turn, { role, content }) : hook.id;
  await store({ conversation, messages: [{ id, role, content }] });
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
