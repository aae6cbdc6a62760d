import { listShownIds } from "@keelson/memory";
import type { Methods } from "@keelson/runtime";
import { readTypedText } from "@keelson/safety";
import type { HookPhase } from "../clients/client.js";
import type { Hook } from "./hook-host.js";
import type { HookPayload } from "./payload.js";
import { openShownItems } from "./shown-items.js";

/** Leaves the client time to start, however slow the model is. */
const SUMMARY_SECONDS = 8;

/** Recalls what the model should be told at this phase, if anything. A prompt gets nothing that it was told before. */
export async function recallContext(
  phase: HookPhase,
  keelson: Methods,
  { host, env }: Hook,
  { event, prompt, conversation, isResumed }: HookPayload,
) {
  const shown = conversation === undefined ? undefined : openShownItems(env, conversation);
  if ((phase === "start" && !isResumed) || event === "PreCompact") shown?.clear();

  let context = "";
  const typed = phase === "prompt" && readTypedText(prompt).text;
  if (typed) {
    const request = {
      prompt: typed,
      conversation,
      shown: shown?.read(),
      byMeaning: host.keepsModels,
    };
    context = (await keelson.glance(request)).text;
  } else if (phase === "start") {
    const { text, empty, ruleIds = [] } = await keelson.resume({ waitSeconds: SUMMARY_SECONDS });
    if (!empty) context = text;
    shown?.add(ruleIds);
  }
  shown?.add(listShownIds(context));
  return context;
}
