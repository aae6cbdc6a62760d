import { Id } from "@keelson/core-contracts";
import type { Hit } from "@keelson/retrieval";
import { z } from "zod";
import type { ReadContext } from "../deps.js";
import { splitPassages } from "../indexing/passages.js";
import {
  loadRecords,
  type StoredMemory,
  type StoredRecord,
  toStoredMessage,
} from "../model/records.js";
import { createNotFoundFault, isReadable, requireRecord } from "../model/visibility.js";
import { findClosestSentence } from "../text/sentences.js";
import { readWorkItem } from "../work/work-item.js";
import type { Item } from "./item.js";
import { readItems, toWholeHit } from "./read-hits.js";

export const ReadSourceRequest = z.strictObject({
  id: Id.describe("A recalled item's id. For a memory, you get its sources."),
  line: z.int().min(1).default(1).describe("The line of a passage, as recall gave it."),
  around: z.int().min(0).max(20).default(2).describe("How many neighbours on each side."),
});
export type ReadSourceRequest = z.output<typeof ReadSourceRequest>;

/** A hit with its neighbours, in the order in which they were written. */
export async function readSource(
  from: ReadContext,
  { id, line, around }: ReadSourceRequest,
): Promise<Item[]> {
  const work = await readWorkItem(from, id);
  if (work) return [work];
  const record = await requireRecord(from, id);
  if (!isReadable(from.caller, record)) throw createNotFoundFault(id);
  const hits =
    record.kind === "memory"
      ? await locateSources(from, record, around)
      : await locateNeighbours(from, record, findLineOffset(record.body.text, line), around);
  return readItems(from, hits);
}

const findLineOffset = (text: string, line: number) =>
  text.split("\n", line - 1).join("\n").length + Number(line > 1);

async function locateSources(
  from: ReadContext,
  memory: StoredMemory,
  around: number,
): Promise<Hit[]> {
  const { text, sources } = memory.body;
  const records = await loadRecords(
    from,
    sources.map(({ id }) => id),
  );
  const hits = [toWholeHit(memory)];
  for (const { id, quote = text } of sources) {
    const source = records.get(id);
    if (!source || !isReadable(from.caller, source)) continue;
    hits.push(
      ...(await locateNeighbours(
        from,
        source,
        findClosestSentence(quote, source.body.text)?.start ?? 0,
        around,
      )),
    );
  }
  return [...new Map(hits.map((hit) => [`${hit.id} ${hit.start}`, hit])).values()];
}

async function locateNeighbours(
  from: ReadContext,
  record: StoredRecord,
  offset: number,
  around: number,
): Promise<Hit[]> {
  if (record.kind === "memory") return [toWholeHit(record)];
  if (record.kind === "source") {
    const passages = splitPassages(record.body.text);
    const at = Math.max(
      passages.findLastIndex(({ start }) => start <= offset),
      0,
    );
    const near = passages.slice(Math.max(at - around, 0), at + around + 1);
    return near.map(({ start, end }) => ({ ...toWholeHit(record), start, end }));
  }

  const { journal, reader, caller } = from;
  const versions = { from: record.version - around, to: record.version + around };
  const hits: Hit[] = [];
  for await (const event of journal.readStream(reader, caller.grant, record.stream, versions)) {
    const message = toStoredMessage(event);
    if (message) hits.push(toWholeHit(message));
  }
  return hits;
}
