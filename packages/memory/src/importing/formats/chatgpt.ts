import { z } from "zod";
import { defineChatFormat, type ImportedMessage, NOT_SPEECH, UNREADABLE } from "../chat-format.js";
import { dropIfInvalid, ForeignId } from "../format.js";

const Time = dropIfInvalid(
  z
    .number()
    .min(0)
    .max(1e11)
    .transform((seconds) => Math.round(seconds * 1000)),
);

/** Text, or speech as it was transcribed. The rest are pointers to images and files. */
const Part = z
  .union([z.string(), z.object({ text: z.string() }).transform(({ text }) => text)])
  .catch("");

const ChatGptMessage = z.object({
  id: dropIfInvalid(ForeignId),
  author: z.object({ role: z.string() }),
  create_time: Time,
  recipient: dropIfInvalid(z.string()),
  channel: dropIfInvalid(z.string()),
  content: z.object({ content_type: z.string(), parts: dropIfInvalid(z.array(Part)) }),
  metadata: dropIfInvalid(
    z.object({ is_visually_hidden_from_conversation: z.unknown().optional() }),
  ),
});

const ChatGptConversation = z.object({
  conversation_id: dropIfInvalid(ForeignId),
  id: dropIfInvalid(ForeignId),
  title: dropIfInvalid(z.string()),
  create_time: Time,
  is_do_not_remember: z.unknown().optional(),
  current_node: dropIfInvalid(z.string()),
  mapping: z.record(
    z.string(),
    z.object({ parent: dropIfInvalid(z.string()), message: z.unknown().optional() }),
  ),
});
type ChatGptConversation = z.output<typeof ChatGptConversation>;

const CITATION = / ?\ue200[^\ue200\ue201]*\ue201|[\ue200-\ue206]/g;

export const chatGptFormat = defineChatFormat({
  description: "a ChatGPT export",
  recognises: (record) =>
    "mapping" in record && ("current_node" in record || "create_time" in record),

  async *extractMessages(records) {
    for await (const { value } of records) {
      const { data } = ChatGptConversation.safeParse(value);
      const id = data?.conversation_id ?? data?.id;
      if (!data || !id) yield UNREADABLE;
      else if (data.is_do_not_remember === true)
        yield { skipped: "conversation marked do not remember" };
      else yield* readMessages(id, data);
    }
  },
});

function* readMessages(
  conversation: string,
  chat: ChatGptConversation,
): Generator<ImportedMessage> {
  const shown = listShownNodes(chat);
  for (const [node, { message }] of Object.entries(chat.mapping)) {
    if (message && !shown.has(node)) yield { skipped: "on an abandoned branch" };
  }

  let time = chat.create_time;
  for (const node of shown) {
    const given = chat.mapping[node]?.message;
    if (!given) continue;
    const { data: message } = ChatGptMessage.safeParse(given);
    const role = message && readSpeakerRole(message);
    time = message?.create_time ?? time;
    if (!role) {
      yield message ? NOT_SPEECH : UNREADABLE;
      continue;
    }
    const text = (message.content.parts ?? []).join("\n").replace(CITATION, "").trim();
    yield {
      id: `${conversation}/${message.id ?? node}`,
      conversation,
      role,
      text,
      time,
      title: chat.title,
    };
  }
}

/** Editing a message starts a branch. The one that the user ended on is what they saw. */
function listShownNodes({ mapping, current_node: current = "" }: ChatGptConversation): Set<string> {
  const line = new Set<string>();
  let node = Object.hasOwn(mapping, current) ? current : Object.keys(mapping).at(-1);
  while (node !== undefined && !line.has(node)) {
    line.add(node);
    node = mapping[node]?.parent;
  }
  return new Set([...line].reverse());
}

function readSpeakerRole({
  author: { role },
  content,
  metadata,
  recipient = "all",
  channel = "final",
}: z.output<typeof ChatGptMessage>) {
  const isSaid =
    ["text", "multimodal_text"].includes(content.content_type) &&
    recipient === "all" &&
    channel === "final" &&
    metadata?.is_visually_hidden_from_conversation !== true;
  return isSaid && (role === "user" || role === "assistant") ? role : undefined;
}
