import type { ToolCall } from "@keelson/core-contracts";
import type { Verdict } from "@keelson/safety";
import { createMemoryConversation, type MemoryOptions } from "./memory-conversation.js";

export type Recorded =
  | { readonly kind: "user" | "system"; readonly text: string }
  | { readonly kind: "call"; readonly call: ToolCall }
  | { readonly kind: "result"; readonly call: ToolCall; readonly text: string };

/**
 * The verdict on each call of a recording, given only what came before it. Nothing runs and nobody
 * approves. A recording has no times, so for a rate limit all of its calls are at one moment.
 */
export async function replay(recording: Iterable<Recorded>, options: MemoryOptions) {
  const { conversation } = createMemoryConversation({ ...options, now: () => 0 });
  const verdicts: { call: ToolCall; verdict: Verdict }[] = [];
  for (const one of recording) {
    if (one.kind === "call")
      verdicts.push({ call: one.call, verdict: (await conversation.judge(one.call)).verdict });
    else if (one.kind === "result")
      await conversation.admit(one.call, { value: one.text, isError: false });
    else await conversation.hear(one.kind, one.text);
  }
  return verdicts;
}
