import { defineEvent, ToolCall } from "@keelson/core-contracts/internal";
import { type JournalEvent, payloadOf } from "@keelson/event-store";
import { z } from "zod";
import { AccessLabel, filing, Role } from "./labels.js";

const Payload = z.strictObject({
  text: z.string(),
  /** A conversation's messages are. A run's are not, or each run would recall its own task. */
  recallable: z.boolean(),
  /** The id, the speaker's name and the conversation's title that a message came with. */
  ref: z.string().optional(),
  speaker: z.string().optional(),
  title: z.string().optional(),
  /** For one that an app reported: the rest of its event, which memory does not read. */
  report: z.looseObject({ source: AccessLabel }).optional(),
  ...filing,
});
type Payload = z.infer<typeof Payload>;
export type Message = Payload & { readonly role: Role };

const packages = { producers: ["memory", "execution"], consumers: ["memory", "execution"] };

export const UserMessage = defineEvent({
  type: "core.transcript.user_message",
  summary: "What a user said, word for word.",
  ...packages,
  payload: Payload,
});

export const AssistantMessage = defineEvent({
  type: "core.transcript.assistant_message",
  summary: "What a model said, word for word, and the calls that it proposed.",
  ...packages,
  payload: Payload.extend({ calls: z.array(ToolCall).optional() }),
});

export const RuntimeMessage = defineEvent({
  type: "core.runtime.internal_event",
  summary: "Text in a conversation that nobody said, such as a system prompt.",
  producers: ["memory", "execution"],
  consumers: ["memory"],
  payload: Payload,
});

export const MESSAGE_TYPES = {
  user: UserMessage,
  assistant: AssistantMessage,
  runtime: RuntimeMessage,
};

/** Whose words an event of this type is, if it is a message. */
export const roleOfType = (type: string) =>
  Role.options.find((role) => MESSAGE_TYPES[role].type === type);

/** An event's message, unless it is some other event or has been erased. */
export function messageIn(event: JournalEvent | undefined): Message | undefined {
  for (const role of Role.options) {
    const message = payloadOf<z.ZodType<Payload>>(MESSAGE_TYPES[role], event);
    if (message) return { role, ...message };
  }
  return undefined;
}

/** Who sent a message, in OpenAI's words and in any case. */
export const ChatRole = z
  .string()
  .trim()
  .toLowerCase()
  .pipe(z.enum(["user", "assistant", "system", "developer", "tool"]));

export const roleOf = (role: z.output<typeof ChatRole>): Role =>
  role === "user" || role === "assistant" ? role : "runtime";
