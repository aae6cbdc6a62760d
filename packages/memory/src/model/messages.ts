import { type JournalEvent, payloadOf } from "@keelson/event-store";
import type { MessagePayload } from "@keelson/runs";
import { AssistantMessage, RuntimeMessage, UserMessage } from "@keelson/runs";
import { z } from "zod";
import { Role } from "./labels.js";

export type Message = MessagePayload & { readonly role: Role };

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
    const message = payloadOf<z.ZodType<MessagePayload>>(MESSAGE_TYPES[role], event);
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
