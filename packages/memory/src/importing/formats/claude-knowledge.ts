import { z } from "zod";
import { UNREADABLE } from "../chat-format.js";
import { importSource, MAX_DOCUMENT_BYTES } from "../document.js";
import { dropIfInvalid, ForeignId, type RecordFormat } from "../format.js";

const Text = dropIfInvalid(z.string());

/** A text, the name that it keeps from one export to the next, and the name that recall shows. */
interface ExportedText {
  readonly key: string;
  readonly ref: string;
  readonly text: string | undefined;
}

const Project = z
  .object({
    uuid: ForeignId,
    name: Text,
    description: Text,
    prompt_template: Text,
    docs: dropIfInvalid(z.array(z.object({ uuid: Text, filename: Text, content: Text }))),
  })
  .transform(({ uuid, name = uuid, description, prompt_template, docs = [] }): ExportedText[] => [
    { key: `${uuid} description`, ref: `${name}/description`, text: description },
    { key: `${uuid} instructions`, ref: `${name}/instructions`, text: prompt_template },
    ...docs.map(({ uuid: id, filename, content }, at) => ({
      key: `${uuid} document ${id ?? filename ?? at}`,
      ref: `${name}/${filename || at + 1}`,
      text: content,
    })),
  ]);

const Memories = z
  .object({
    account_uuid: Text,
    conversations_memory: z.string().nullish(),
    project_memories: z.record(z.string(), z.string().nullable()).nullish(),
    memory_files: z.array(z.object({ path: z.string(), content: Text })).nullish(),
  })
  .transform(({ account_uuid = "", conversations_memory, project_memories, memory_files }) =>
    [
      ["conversations", conversations_memory],
      ...Object.entries(project_memories ?? {}),
      ...(memory_files ?? []).map(({ path, content }) => [path.replace(/^\//, ""), content]),
    ].map(
      ([name, text]): ExportedText => ({
        key: `${account_uuid} memory ${name}`,
        ref: `Claude's memory/${name}`,
        text: text ?? undefined,
      }),
    ),
  );

const isMemories = (record: object) =>
  "conversations_memory" in record || "project_memories" in record;

/** A Claude export's projects, and what Claude remembered. Each text becomes a document. */
export const claudeKnowledgeFormat: RecordFormat = {
  description: "a Claude export's projects or memories",
  recognises: (record) =>
    isMemories(record) || ("uuid" in record && ("prompt_template" in record || "docs" in record)),

  async import(to, records) {
    for await (const { value, place } of records) {
      if ("is_starter_project" in value && value.is_starter_project === true) {
        to.tally.skip("Claude's sample project");
        continue;
      }
      const { data: texts } = (isMemories(value) ? Memories : Project).safeParse(value);
      if (!texts) {
        to.tally.warn(`${place}: this record cannot be read.`);
        to.tally.skip(UNREADABLE.skipped);
      }
      for (const { key, ref, text } of texts ?? []) {
        if (!text) continue;
        if (Buffer.byteLength(text) > MAX_DOCUMENT_BYTES) to.tally.skip(`${ref} is over 5 MiB`);
        else await importSource(to, `claude ${key}`, { text, ref });
      }
    }
  },
};
