import { z } from "zod";
import { defineChatFormat, type ImportedMessage, NOT_SPEECH, UNREADABLE } from "../chat-format.js";
import { dropIfInvalid, ForeignId, type ImportContext } from "../format.js";
import { createArtifacts } from "./chat-artifacts.js";
import { createCanvasReader } from "./chatgpt-canvas.js";
import { renderMarkers } from "./chatgpt-markers.js";
import { ABANDONED, listFinalBranch } from "./final-branch.js";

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
  content: z.object({
    content_type: z.string(),
    parts: dropIfInvalid(z.array(Part)),
    text: dropIfInvalid(z.string()),
  }),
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

const Dated = z.object({ create_time: Time });

export const chatGptFormat = defineChatFormat({
  description: "a ChatGPT export",
  recognises: (record) =>
    "mapping" in record && ("current_node" in record || "create_time" in record),

  async *extractMessages(records, context) {
    for await (const { value, place } of records) {
      const { data } = ChatGptConversation.safeParse(value);
      const id = data?.conversation_id ?? data?.id;
      if (!data || !id) {
        context.tally.warn(`${place}: this conversation cannot be read.`);
        yield UNREADABLE;
      } else if (data.is_do_not_remember === true)
        yield { skipped: "conversation marked do not remember" };
      else yield* readMessages(context, id, data, place);
    }
  },
});

async function* readMessages(
  context: ImportContext,
  conversation: string,
  chat: ChatGptConversation,
  place: string,
): AsyncGenerator<ImportedMessage> {
  const nodes = Object.entries(chat.mapping).map(([id, { parent, message }]) => {
    return { id, parent, message, time: Dated.safeParse(message).data?.create_time };
  });
  const shown = listFinalBranch(nodes, chat.current_node);
  for (const { id, message } of nodes) if (message && !shown.has(id)) yield ABANDONED;

  const [artifacts, readCanvasEdit] = [createArtifacts(context), createCanvasReader()];
  let time = chat.create_time;
  let last: string | undefined;
  for (const node of shown) {
    const given = chat.mapping[node]?.message;
    if (!given) continue;
    const { data: message } = ChatGptMessage.safeParse(given);
    if (!message) {
      context.tally.warn(`${place}: a message cannot be read.`);
      yield UNREADABLE;
      continue;
    }
    time = message.create_time ?? time;
    const id = `${conversation}/${message.id ?? node}`;
    const said = { id, conversation, time, title: chat.title };
    const text = message.content.parts?.join("\n") ?? message.content.text ?? "";
    const role = readSpeakerRole(message);
    const edit = readCanvasEdit(message.recipient, text);
    if (role && text.trim() !== "") last = id;
    if (edit) artifacts.edit(edit, said);
    else yield role ? { ...said, role, text: renderMarkers(text).trim() } : NOT_SPEECH;
  }
  for (const canvas of artifacts.toMessages(last))
    yield "text" in canvas ? { ...canvas, text: renderMarkers(canvas.text) } : canvas;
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
