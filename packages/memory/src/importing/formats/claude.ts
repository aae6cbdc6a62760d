import { Instant } from "@keelson/core-contracts";
import { z } from "zod";
import { defineChatFormat, type ImportedMessage, UNREADABLE } from "../chat-format.js";
import { dropIfInvalid, ForeignId } from "../format.js";

/** The text blocks of a message in Anthropic's form. The others are thinking, tools and images. */
const TextBlocks = z
  .array(z.object({ type: z.string(), text: dropIfInvalid(z.string()) }))
  .transform((blocks) => blocks.flatMap(({ type, text = "" }) => (type === "text" ? text : [])));

const Message = z.object({
  uuid: ForeignId,
  sender: z.enum(["human", "assistant"]),
  created_at: dropIfInvalid(Instant),
  text: dropIfInvalid(z.string()),
  content: dropIfInvalid(TextBlocks),
  attachments: dropIfInvalid(
    z.array(
      z.object({
        file_name: dropIfInvalid(z.string()),
        extracted_content: dropIfInvalid(z.string()),
      }),
    ),
  ),
});

const Conversation = z.object({
  uuid: ForeignId,
  name: dropIfInvalid(z.string().min(1)),
  created_at: dropIfInvalid(Instant),
  chat_messages: z.array(z.unknown()),
});

export const claudeFormat = defineChatFormat({
  description: "a Claude export",
  recognises: (record) => "chat_messages" in record,

  async *extractMessages(records) {
    for await (const { value } of records) {
      const { data } = Conversation.safeParse(value);
      if (!data) yield UNREADABLE;
      else yield* data.chat_messages.flatMap((message) => readMessage(data, message));
    }
  },
});

function readMessage(chat: z.output<typeof Conversation>, given: unknown): ImportedMessage[] {
  const { data: message } = Message.safeParse(given);
  if (!message) return [UNREADABLE];
  const { uuid: id, sender, content = [], attachments = [] } = message;
  const shared = {
    conversation: chat.uuid,
    title: chat.name,
    time: message.created_at ?? chat.created_at,
  };
  // The blocks are preferred, because the flat text also holds the thinking and a notice for each
  // tool call.
  const text = content.length > 0 ? content.join("\n\n") : (message.text ?? "");

  return [
    { ...shared, id, text, role: sender === "human" ? "user" : "assistant" },
    ...attachments.map(({ file_name, extracted_content = "" }, at): ImportedMessage => {
      const speaker = file_name || "attachment";
      return {
        ...shared,
        id: `${id}/${at + 1}`,
        role: "runtime",
        speaker,
        text: extracted_content,
      };
    }),
  ];
}
