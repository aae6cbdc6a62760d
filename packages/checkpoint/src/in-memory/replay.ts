import type { Origin, ToolCall } from "@keelson/core-contracts";
import type { MessageRole, Verdict } from "@keelson/safety";
import type { UnstoredOptions } from "./unstored-conversation.js";
import { openUnstoredConversation } from "./unstored-conversation.js";

/** A message, call or result in a recorded run. */
export type ReplayedEntry =
  | {
      readonly kind: "message";
      readonly role: MessageRole;
      readonly content: unknown;
      readonly origin?: Origin;
    }
  | { readonly kind: "call"; readonly call: ToolCall }
  | {
      readonly kind: "result";
      readonly call: ToolCall;
      readonly content: unknown;
      readonly isError?: boolean;
    };

/**
 * The verdict on each call of a recording, given only what came before it. Nothing runs and nobody
 * approves. A recording has no times, so for a rate limit all of its calls are at one moment.
 */
export async function replayRecording(
  recording: Iterable<ReplayedEntry>,
  options: UnstoredOptions,
) {
  const { conversation } = openUnstoredConversation({ ...options, now: () => 0 });
  const verdicts: { call: ToolCall; verdict: Verdict }[] = [];
  for (const entry of recording) {
    if (entry.kind === "message")
      await conversation.hear(entry.role, entry.content, { origin: entry.origin });
    else if (entry.kind === "result")
      await conversation.admit(entry.call, {
        value: entry.content,
        isError: entry.isError ?? false,
      });
    else
      verdicts.push({ call: entry.call, verdict: (await conversation.judge(entry.call)).verdict });
  }
  return verdicts;
}
