import { z } from "zod";
import { chatFormat, type Heard, NOT_SPEECH, UNREADABLE } from "../chat-format.js";
import { ForeignId, ifUsable } from "../format.js";

const Time = ifUsable(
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

const Message = z.object({
  id: ifUsable(ForeignId),
  author: z.object({ role: z.string() }),
  create_time: Time,
  recipient: ifUsable(z.string()),
  channel: ifUsable(z.string()),
  content: z.object({ content_type: z.string(), parts: ifUsable(z.array(Part)) }),
  metadata: ifUsable(z.object({ is_visually_hidden_from_conversation: z.unknown().optional() })),
});

const Conversation = z.object({
  conversation_id: ifUsable(ForeignId),
  id: ifUsable(ForeignId),
  title: ifUsable(z.string()),
  create_time: Time,
  is_do_not_remember: z.unknown().optional(),
  current_node: ifUsable(z.string()),
  mapping: z.record(
    z.string(),
    z.object({ parent: ifUsable(z.string()), message: z.unknown().optional() }),
  ),
});
type Conversation = z.output<typeof Conversation>;

const CITATION = / ?\ue200[^\ue200\ue201]*\ue201|[\ue200-\ue206]/g;

export const chatGptFormat = chatFormat({
  description: "a ChatGPT export",
  recognises: (record) =>
    "mapping" in record && ("current_node" in record || "create_time" in record),

  async *messagesIn(records) {
    for await (const { value } of records) {
      const { data } = Conversation.safeParse(value);
      const id = data?.conversation_id ?? data?.id;
      if (!data || !id) yield UNREADABLE;
      else if (data.is_do_not_remember === true)
        yield { skipped: "conversation marked do not remember" };
      else yield* messagesOf(id, data);
    }
  },
});

function* messagesOf(conversation: string, chat: Conversation): Generator<Heard> {
  const shown = shownNodes(chat);
  for (const [node, { message }] of Object.entries(chat.mapping)) {
    if (message && !shown.has(node)) yield { skipped: "on an abandoned branch" };
  }

  let time = chat.create_time;
  for (const node of shown) {
    const given = chat.mapping[node]?.message;
    if (!given) continue;
    const { data: message } = Message.safeParse(given);
    const role = message && speakerOf(message);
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
function shownNodes({ mapping, current_node: current = "" }: Conversation): Set<string> {
  const line = new Set<string>();
  let node = Object.hasOwn(mapping, current) ? current : Object.keys(mapping).at(-1);
  while (node !== undefined && !line.has(node)) {
    line.add(node);
    node = mapping[node]?.parent;
  }
  return new Set([...line].reverse());
}

function speakerOf({
  author: { role },
  content,
  metadata,
  recipient = "all",
  channel = "final",
}: z.output<typeof Message>) {
  const isSaid =
    ["text", "multimodal_text"].includes(content.content_type) &&
    recipient === "all" &&
    channel === "final" &&
    metadata?.is_visually_hidden_from_conversation !== true;
  return isSaid && (role === "user" || role === "assistant") ? role : undefined;
}
