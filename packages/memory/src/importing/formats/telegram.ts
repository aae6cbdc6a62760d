import { coreFault } from "@keelson/core-contracts/internal";
import { z } from "zod";
import { chatFormat, type Heard } from "../chat-format.js";
import { ifUsable, type JsonRecord } from "../format.js";

const Text = ifUsable(z.string());
const Party = z.object({
  id: z.int(),
  username: Text,
  title: Text,
  first_name: Text,
  last_name: Text,
});
type Party = z.output<typeof Party>;
const Seconds = z.int().min(0).max(1e11);

const Message = z.object({
  message_id: z.int(),
  date: Seconds,
  edit_date: ifUsable(Seconds),
  chat: Party,
  from: ifUsable(Party),
  sender_chat: ifUsable(Party),
  forward_origin: z.unknown().optional(),
  text: Text,
  caption: Text,
});
type Message = z.output<typeof Message>;

const FIELDS = ["message", "channel_post", "business_message"].flatMap((name) => [
  name,
  `edited_${name}`,
]);
const Response = z.object({
  ok: z.literal(true),
  result: z.array(z.looseObject({ update_id: z.int() })),
});

/** What the Bot API's `getUpdates` returns, or a webhook receives. */
export const telegramFormat = chatFormat({
  description: "Telegram bot updates",
  recognises: (record) => "update_id" in record || Response.safeParse(record).success,

  async *messagesIn(records, { senders = [] }) {
    const allowed = senders
      .flatMap((list) => list.split(","))
      .map((name) => name.trim().replace(/^@/, "").toLowerCase());
    const strangers = new Set<string>();

    for await (const message of messagesOf(records)) {
      // When a chat speaks, `from` is only a stand-in.
      const sender = message?.sender_chat ?? message?.from;
      if (!message || !sender) yield { skipped: "update that is not a message" };
      else if (
        [`${sender.id}`, sender.username?.toLowerCase()].some(
          (name) => name && allowed.includes(name),
        )
      ) {
        yield heard(message, sender);
      } else {
        if (strangers.size < 5) strangers.add(`${sender.id} (${nameOf(sender).slice(0, 40)})`);
        yield { skipped: "sender not allowed" };
      }
    }
    if (allowed.length === 0 && strangers.size > 0) {
      const found = `This file has ${[...strangers].join(", ")}.`;
      throw coreFault(
        "invalid_input",
        `senders must say whose messages to import, since anyone can write to a bot. ${found}`,
      );
    }
  },
});

async function* messagesOf(records: AsyncIterable<JsonRecord>) {
  for await (const { value } of records) {
    for (const update of Response.safeParse(value).data?.result ?? [
      value as Record<string, unknown>,
    ]) {
      yield Message.safeParse(FIELDS.map((field) => update[field]).find(Boolean)).data;
    }
  }
}

function heard(message: Message, sender: Party): Heard {
  const { message_id, chat, date, edit_date, forward_origin, text, caption } = message;
  return {
    // An edit is kept beside what it changed, as a later message.
    id: ["telegram", chat.id, message_id, edit_date].filter(Boolean).join(":"),
    conversation: `telegram:${chat.id}`,
    title: chat.title,
    role: "user",
    ...(forward_origin
      ? { speaker: `forwarded by ${nameOf(sender)}`, people: [nameOf(sender)] }
      : { speaker: nameOf(sender) }),
    time: (edit_date ?? date) * 1000,
    text: text ?? caption ?? "",
  };
}

const nameOf = ({ id, title, first_name, last_name, username }: Party) =>
  title ?? ([first_name, last_name].filter(Boolean).join(" ") || username || `${id}`);
