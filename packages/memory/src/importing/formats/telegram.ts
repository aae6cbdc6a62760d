import { coreFault } from "@keelson/core-contracts";
import { z } from "zod";
import { defineChatFormat, type ImportedMessage } from "../chat-format.js";
import { dropIfInvalid, type JsonRecord } from "../format.js";
import { listExportedChats, toBotMessage } from "./telegram-desktop.js";

const Text = dropIfInvalid(z.string());
const TelegramParty = z.object({
  id: z.int(),
  username: Text,
  title: Text,
  first_name: Text,
  last_name: Text,
});
type TelegramParty = z.output<typeof TelegramParty>;
const Seconds = z.int().min(0).max(1e11);

const TelegramMessage = z.object({
  message_id: z.int(),
  date: Seconds,
  edit_date: dropIfInvalid(Seconds),
  chat: TelegramParty,
  from: dropIfInvalid(TelegramParty),
  sender_chat: dropIfInvalid(TelegramParty),
  forward_origin: z.unknown().optional(),
  text: Text,
  caption: Text,
});
/** A bot and a person's account each number a chat's messages in their own way. */
type TelegramMessage = z.output<typeof TelegramMessage> & { readonly isExported?: true };

const FIELDS = ["message", "channel_post", "business_message"].flatMap((name) => [
  name,
  `edited_${name}`,
]);
const Response = z.object({
  ok: z.literal(true),
  result: z.array(z.looseObject({ update_id: z.int() })),
});

/** What the Bot API's `getUpdates` returns, a webhook receives, or Telegram Desktop exports. */
export const telegramFormat = defineChatFormat({
  description: "Telegram bot updates or exported chats",
  recognises: (record) =>
    "update_id" in record ||
    Response.safeParse(record).success ||
    listExportedChats(record) !== undefined,

  async *extractMessages(records, { senders = [] }) {
    const allowed = senders
      .flatMap((list) => list.split(","))
      .map((name) => name.trim().replace(/^@/, "").toLowerCase());
    const strangers = new Set<string>();

    for await (const message of readMessages(records)) {
      // When a message is sent on behalf of a chat, `from` is only a placeholder.
      const sender = message?.sender_chat ?? message?.from;
      if (!message || !sender) yield { skipped: "update that is not a message" };
      else if (
        [`${sender.id}`, sender.username?.toLowerCase()].some(
          (name) => name && allowed.includes(name),
        )
      ) {
        yield toHeardMessage(message, sender);
      } else {
        if (strangers.size < 5) strangers.add(`${sender.id} (${formatName(sender).slice(0, 40)})`);
        yield { skipped: "sender not allowed" };
      }
    }
    if (allowed.length === 0 && strangers.size > 0) {
      const found = `This file has ${[...strangers].join(", ")}.`;
      throw coreFault(
        "invalid_input",
        `senders must say whose messages to import, since anyone can write to a bot or a chat. ${found}`,
      );
    }
  },
});

async function* readMessages(
  records: AsyncIterable<JsonRecord>,
): AsyncGenerator<TelegramMessage | undefined> {
  for await (const { value } of records) {
    const chats = listExportedChats(value);
    for (const chat of chats ?? [])
      for (const given of chat.messages) {
        const message = toBotMessage(chat, given);
        yield message && { ...message, isExported: true };
      }
    if (chats) continue;
    for (const update of Response.safeParse(value).data?.result ?? [
      value as Record<string, unknown>,
    ]) {
      yield TelegramMessage.safeParse(FIELDS.map((field) => update[field]).find(Boolean)).data;
    }
  }
}

function toHeardMessage(message: TelegramMessage, sender: TelegramParty): ImportedMessage {
  const { message_id, chat, date, edit_date, forward_origin, text, caption } = message;
  const source = message.isExported ? "telegram-export" : "telegram";
  return {
    // An edit is kept beside what it changed, as a later message.
    id: [source, chat.id, message_id, edit_date].filter(Boolean).join(":"),
    conversation: `${source}:${chat.id}`,
    title: chat.title,
    role: "user",
    ...(forward_origin
      ? { speaker: `forwarded by ${formatName(sender)}`, people: [formatName(sender)] }
      : { speaker: formatName(sender) }),
    time: (edit_date ?? date) * 1000,
    text: text ?? caption ?? "",
  };
}

const formatName = ({ id, title, first_name, last_name, username }: TelegramParty) =>
  title ?? ([first_name, last_name].filter(Boolean).join(" ") || username || `${id}`);
