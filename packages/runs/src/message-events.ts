import { defineEvent, Name, ToolCall } from "@keelson/core-contracts";
import { z } from "zod";

/** A program's own fields on a message or a memory. */
export const Metadata = z
  .record(
    Name,
    z.union(
      [z.string().max(1000), z.number(), z.boolean()],
      "must be text, a number, true or false",
    ),
  )
  .refine((fields) => Object.keys(fields).length <= 50, "must have at most 50 fields");
export type Metadata = z.infer<typeof Metadata>;

/** A field that decides who may read its record. It refuses a mask, so redaction leaves it as it is. */
export const AccessLabel = z.string().regex(/^[^█]*$/);

/** The fields under which messages, memories and sources can all be filed. */
export const filing = {
  people: z.array(z.string()).optional(),
  conversation: z.string().optional(),
  metadata: Metadata.optional(),
  /** Set on what belongs to one of a service's customers. */
  endUser: AccessLabel.optional(),
};
export type Filing = z.infer<z.ZodObject<typeof filing>>;

const MessagePayload = z.strictObject({
  text: z.string(),
  /** True in a conversation that memory keeps. False in a run, which would otherwise recall its own task. */
  recallable: z.boolean(),
  /** The id, the speaker's name and the conversation's title that a message came with. */
  ref: z.string().optional(),
  speaker: z.string().optional(),
  title: z.string().optional(),
  /** For a message that an app reported: the rest of its event, which memory does not read. */
  report: z.looseObject({ source: AccessLabel }).optional(),
  /** This is a further part of the message before it, with another origin. */
  continues: z.literal(true).optional(),
  /** The model has read untrusted text here that is missing from `text`. */
  isIncomplete: z.literal(true).optional(),
  ...filing,
});
/** The payload of a user's, an assistant's or the runtime's message. */
export type MessagePayload = z.infer<typeof MessagePayload>;

const packages = { producers: ["memory", "runs"], consumers: ["memory", "runs"] };

export const UserMessage = defineEvent({
  type: "core.transcript.user_message",
  summary: "What a user said, word for word.",
  ...packages,
  payload: MessagePayload,
});

export const AssistantMessage = defineEvent({
  type: "core.transcript.assistant_message",
  summary: "What a model said, word for word, and the calls that it proposed.",
  ...packages,
  payload: MessagePayload.extend({ calls: z.array(ToolCall).optional() }),
});

export const RuntimeMessage = defineEvent({
  type: "core.runtime.internal_event",
  summary: "Text in a conversation that nobody said, such as a system prompt.",
  ...packages,
  payload: MessagePayload,
});

/** The event type of a message, by its role. */
export const MESSAGE_EVENTS = {
  user: UserMessage,
  system: RuntimeMessage,
  assistant: AssistantMessage,
};
