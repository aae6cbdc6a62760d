import { z } from "zod";
import { dropIfInvalid, ForeignId } from "../format.js";

const Text = dropIfInvalid(z.string());
const Seconds = dropIfInvalid(z.coerce.number().int().min(1).max(1e11));

const Chat = z.object({
  id: z.int(),
  type: z.string().regex(/(_chat|group|_channel|^saved_messages|^replies|^verification_codes)$/),
  name: Text,
  messages: z.array(z.unknown()),
});
const ChatList = z.object({ list: z.array(z.unknown()) });
const Account = z.object({ chats: ChatList, left_chats: dropIfInvalid(ChatList) });

const Message = z.object({
  id: z.int(),
  type: z.literal("message"),
  /** In the exporting computer's zone, which is not given. Older exports have no other time. */
  date: Text,
  date_unixtime: Seconds,
  edited_unixtime: Seconds,
  from: Text,
  from_id: ForeignId.pipe(z.string().regex(/^[a-z]*\d{1,15}$/)),
  forwarded_from: z.unknown().optional(),
  text: z.union([
    z.string(),
    z.array(z.union([z.string(), z.object({ text: z.string(), href: Text })])),
  ]),
});

/** Lists the chats in Telegram Desktop's export of one chat or of an account. Undefined for any other record. */
export function listExportedChats(record: object) {
  const chat = Chat.safeParse(record).data;
  if (chat) return [chat];
  const { chats, left_chats: left } = Account.safeParse(record).data ?? {};
  return (
    chats && [...chats.list, ...(left?.list ?? [])].flatMap((one) => Chat.safeParse(one).data ?? [])
  );
}

/** Gives an exported message in the Bot API's form. Undefined for a notice, such as that someone joined. */
export function toBotMessage(chat: z.output<typeof Chat>, given: unknown) {
  const message = Message.safeParse(given).data;
  if (!message) return undefined;
  const { id, from, from_id: sender, forwarded_from: forwarded } = message;
  const date = message.date_unixtime ?? Seconds.parse(Date.parse(`${message.date}Z`) / 1000);
  if (date === undefined) return undefined;
  const parts = [message.text].flat().map((part) => {
    if (typeof part === "string") return part;
    return part.href ? `[${part.text}](${part.href})` : part.text;
  });
  return {
    message_id: id,
    date,
    edit_date: message.edited_unixtime,
    chat: { id: chat.id, title: chat.name },
    from: { id: Number(sender.replace(/^\D+/, "")), username: sender, first_name: from },
    // The name is null if that account has been deleted.
    forward_origin: forwarded !== undefined,
    text: parts.join(""),
  };
}
