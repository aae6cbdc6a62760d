import { Instant } from "@keelson/core-contracts";
import { z } from "zod";
import { defineChatFormat, type ImportedMessage, NOT_SPEECH, UNREADABLE } from "../chat-format.js";
import { dropIfInvalid, ForeignId, type ImportContext } from "../format.js";
import { type ArtifactEdit, createArtifacts } from "./chat-artifacts.js";
import { ABANDONED, listFinalBranch, type TreeNode } from "./final-branch.js";

const Text = dropIfInvalid(z.string());

const Block = z.object({
  type: z.string(),
  text: Text,
  name: Text,
  /** `artifacts` has the first three fields, and the file tools the next two. Both edit with the last two. */
  input: dropIfInvalid(
    z.object({
      id: Text,
      title: Text,
      content: Text,
      path: Text,
      file_text: Text,
      old_str: Text,
      new_str: Text,
    }),
  ),
});
type Block = z.output<typeof Block>;

const Message = z.object({
  uuid: ForeignId,
  sender: z.enum(["human", "assistant"]),
  created_at: dropIfInvalid(Instant),
  text: Text,
  content: dropIfInvalid(z.array(Block.catch({ type: "unknown" }))),
  attachments: dropIfInvalid(z.array(z.object({ file_name: Text, extracted_content: Text }))),
});
type Message = z.output<typeof Message>;

/** Read apart from the rest, so that a message that cannot be read still joins its neighbours. */
const Link = z.object({
  uuid: ForeignId,
  parent_message_uuid: dropIfInvalid(ForeignId.nullable()),
  created_at: dropIfInvalid(Instant),
});

const Conversation = z.object({
  uuid: ForeignId,
  name: dropIfInvalid(z.string().min(1)),
  created_at: dropIfInvalid(Instant),
  current_leaf_message_uuid: dropIfInvalid(ForeignId),
  chat_messages: z.array(z.unknown()),
});
type Conversation = z.output<typeof Conversation>;

/** The parent of a conversation's first message. */
const ROOT = "00000000-0000-4000-8000-000000000000";

export const claudeFormat = defineChatFormat({
  description: "a Claude export",
  recognises: (record) => "chat_messages" in record,

  async *extractMessages(records, context) {
    for await (const { value, place } of records) {
      const { data } = Conversation.safeParse(value);
      if (data) yield* readConversation(context, data, place);
      else {
        context.tally.warn(`${place}: this conversation cannot be read.`);
        yield UNREADABLE;
      }
    }
  },
});

async function* readConversation(
  context: ImportContext,
  chat: Conversation,
  place: string,
): AsyncGenerator<ImportedMessage> {
  const messages = new Map<string, Message>();
  for (const [at, given] of chat.chat_messages.entries()) {
    const { data: message } = Message.safeParse(given);
    if (message && !messages.has(message.uuid)) messages.set(message.uuid, message);
    if (message) continue;
    context.tally.warn(`${place}: message ${at + 1} cannot be read.`);
    yield UNREADABLE;
  }
  const shown = listFinalBranch(linkMessages(chat), chat.current_leaf_message_uuid);
  for (const id of messages.keys()) if (!shown.has(id)) yield ABANDONED;

  const artifacts = createArtifacts(context);
  let last: string | undefined;
  for (const message of [...shown].flatMap((id) => messages.get(id) ?? [])) {
    const { uuid: id, sender, content = [], attachments = [] } = message;
    const time = message.created_at ?? chat.created_at;
    const said = { id, conversation: chat.uuid, title: chat.name, time };
    const text = readSpeech(message);
    if (text.trim() !== "") last = id;
    yield { ...said, text, role: sender === "human" ? "user" : "assistant" };

    for (const [at, { file_name, extracted_content: text = "" }] of attachments.entries()) {
      const speaker = file_name || "attachment";
      yield { ...said, id: `${id}/${at + 1}`, role: "runtime", speaker, text };
    }
    for (const call of content.filter(({ type }) => type === "tool_use")) {
      const edit = readArtifactEdit(call);
      if (edit) artifacts.edit(edit, said);
      else yield NOT_SPEECH;
    }
  }
  yield* artifacts.toMessages(last);
}

/**
 * An older export names no parents, and any export may lack a message. In both cases a message
 * follows the one listed before it, so that only a real fork leaves anything out.
 */
function linkMessages({ chat_messages }: Conversation): TreeNode[] {
  const links = chat_messages.flatMap((given) => Link.safeParse(given).data ?? []);
  const ids = new Set(links.map(({ uuid }) => uuid));
  const isTree = links.some(({ parent_message_uuid: parent }) => parent && ids.has(parent));
  const standIns = new Map<string | null, string | undefined>([[ROOT, undefined]]);

  return links.map(({ uuid: id, parent_message_uuid: parent, created_at: time }, at) => {
    const previous = links[at - 1]?.uuid;
    if (!isTree || parent === undefined) return { id, time, parent: previous };
    if (parent !== null && ids.has(parent)) return { id, time, parent };
    if (!standIns.has(parent)) standIns.set(parent, previous);
    return { id, time, parent: standIns.get(parent) };
  });
}

/** The blocks are preferred, because the flat text also holds the thinking and a notice for each tool call. */
function readSpeech({ content = [], text = "" }: Message): string {
  const spoken = content.filter(({ type }) => type === "text" || type === "voice_note");
  const hasWork = content.some(({ type }) => /^(thinking|tool_use|tool_result)$/.test(type));
  return spoken.length > 0 || hasWork ? spoken.map((block) => block.text).join("\n\n") : text;
}

function readArtifactEdit({ name = "", input = {} }: Block): ArtifactEdit | undefined {
  if (!["artifacts", "create_file", "str_replace"].includes(name)) return undefined;
  const { id, path, title = path?.split("/").at(-1), old_str: old, new_str = "" } = input;
  const whole = input.content ?? input.file_text;
  return {
    artifact: id ?? path ?? "",
    title,
    apply(text) {
      if (!old) return whole;
      return text?.includes(old) ? text.replace(old, () => new_str) : undefined;
    },
  };
}
