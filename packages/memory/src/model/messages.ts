import { defineEvent, ToolCall } from "@keelson/core-contracts";
import { type JournalEvent, payloadOf } from "@keelson/event-store";
import { z } from "zod";

const Message = z.strictObject({
  text: z.string(),
  /** A transcript's messages are. A run's are not, or each run would recall its own task. */
  recallable: z.boolean(),
  /** The id, session and speaker's name that an imported message came with. */
  ref: z.string().optional(),
  session: z.string().optional(),
  speaker: z.string().optional(),
  endUser: z.string().optional(),
});

const packages = { producers: ["memory", "execution"], consumers: ["memory", "execution"] };

export const UserMessage = defineEvent({
  type: "core.transcript.user_message",
  summary: "What a user said, word for word.",
  ...packages,
  payload: Message,
});

export const AssistantMessage = defineEvent({
  type: "core.transcript.assistant_message",
  summary: "What a model said, word for word, and the calls that it proposed.",
  ...packages,
  payload: Message.extend({ calls: z.array(ToolCall).optional() }),
});

export const RuntimeMessage = defineEvent({
  type: "core.runtime.internal_event",
  summary: "Text in a conversation that nobody said, such as a system prompt.",
  producers: ["memory", "execution"],
  consumers: ["memory"],
  payload: Message,
});

export const MESSAGE_TYPES = {
  user: UserMessage,
  assistant: AssistantMessage,
  runtime: RuntimeMessage,
};

/** An event's message, unless it is some other event or has been erased. */
export function messageIn(event: JournalEvent | undefined) {
  for (const role of ["user", "assistant", "runtime"] as const) {
    const message = payloadOf<z.ZodType<z.infer<typeof Message>>>(MESSAGE_TYPES[role], event);
    if (message) return { ...message, role };
  }
  return undefined;
}
