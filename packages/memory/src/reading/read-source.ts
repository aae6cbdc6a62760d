import { Id } from "@keelson/core-contracts/internal";
import type { Hit } from "@keelson/retrieval";
import { z } from "zod";
import type { Reading } from "../deps.js";
import { passagesOf } from "../indexing/passages.js";
import { fromEvent, loadRecords, type Stored, type StoredMemory } from "../model/records.js";
import { isReadable, notFound, requireRecord } from "../model/visibility.js";
import { closestSentence } from "../text/sentences.js";
import type { Item } from "./item.js";
import { hitOn, readItems } from "./read-hits.js";

export const Place = z.strictObject({
  id: Id.describe("A recalled item's id. For a memory, you get its sources."),
  line: z.int().min(1).default(1).describe("The line of a passage, as recall gave it."),
  around: z.int().min(0).max(20).default(2).describe("How many neighbours on each side."),
});
export type Place = z.output<typeof Place>;

/** A hit with its neighbours, in the order in which they were written. */
export async function readSource(from: Reading, { id, line, around }: Place): Promise<Item[]> {
  const record = await requireRecord(from, id);
  if (!isReadable(from.caller, record)) throw notFound(id);
  const hits =
    record.kind === "memory"
      ? await behind(from, record, around)
      : await beside(from, record, offsetOf(record.body.text, line), around);
  return readItems(from, hits);
}

const offsetOf = (text: string, line: number) =>
  text.split("\n", line - 1).join("\n").length + Number(line > 1);

async function behind(from: Reading, memory: StoredMemory, around: number): Promise<Hit[]> {
  const { text, sources } = memory.body;
  const records = await loadRecords(
    from,
    sources.map(({ id }) => id),
  );
  const hits = [hitOn(memory)];
  for (const { id, quote = text } of sources) {
    const source = records.get(id);
    if (!source || !isReadable(from.caller, source)) continue;
    hits.push(
      ...(await beside(from, source, closestSentence(quote, source.body.text)?.start ?? 0, around)),
    );
  }
  return [...new Map(hits.map((hit) => [`${hit.id} ${hit.start}`, hit])).values()];
}

async function beside(
  from: Reading,
  record: Stored,
  offset: number,
  around: number,
): Promise<Hit[]> {
  if (record.kind === "memory") return [hitOn(record)];
  if (record.kind === "source") {
    const passages = passagesOf(record.body.text);
    const at = Math.max(
      passages.findLastIndex(({ start }) => start <= offset),
      0,
    );
    const near = passages.slice(Math.max(at - around, 0), at + around + 1);
    return near.map(({ start, end }) => ({ ...hitOn(record), start, end }));
  }

  const { journal, reader, caller } = from;
  const versions = { from: record.version - around, to: record.version + around };
  const hits: Hit[] = [];
  for await (const event of journal.readStream(reader, caller.grant, record.stream, versions)) {
    const message = fromEvent(event);
    if (message) hits.push(hitOn(message));
  }
  return hits;
}
