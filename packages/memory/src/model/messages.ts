import { type JournalEvent, payloadOf } from "@keelson/event-store";
import type { MessagePayload } from "@keelson/runs";
import { AssistantMessage, RuntimeMessage, UserMessage } from "@keelson/runs";
import { z } from "zod";
import { Role } from "./labels.js";

export type Message = MessagePayload & { readonly role: Role };

/** The event type of a stored message, by its role. */
export const MESSAGE_TYPES = {
  user: UserMessage,
  assistant: AssistantMessage,
  runtime: RuntimeMessage,
};

/** Finds the role whose messages have this event type, if any has. */
export const findMessageRole = (type: string) =>
  Role.options.find((role) => MESSAGE_TYPES[role].type === type);

/** Reads an event's message. Returns undefined for any other event, and for an erased one. */
export function readEventMessage(event: JournalEvent | undefined): Message | undefined {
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

export const toRole = (role: z.output<typeof ChatRole>): Role =>
  role === "user" || role === "assistant" ? role : "runtime";
