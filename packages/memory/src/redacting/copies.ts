import { FULL_GRANT } from "@keelson/core-contracts";
import { payloadOf } from "@keelson/event-store";
import { queryAllEvents, UserMessage } from "@keelson/runs";
import type { ReadContext } from "../deps.js";
import { search, toIds } from "../indexing/find.js";
import { splitPassages } from "../indexing/passages.js";
import {
  loadHistory,
  loadRecords,
  type StoredMemory,
  type StoredRecord,
} from "../model/records.js";
import { findRestatements } from "../text/restatements.js";
import { findClosestSentence } from "../text/sentences.js";
import type { Choice } from "./choose.js";
import { type CopiedPhrases, toSource } from "./copy-rules.js";
import { findCitingMemories } from "./derived-memories.js";
import type { PacedContext } from "./pacing.js";
import { BLOCK } from "./phrases.js";

/*
 * The shortest texts that count as copies, since shorter ones occur by chance. A record that was
 * chosen by id has a lower threshold than those of a whole conversation, which is full of phrases
 * like "sounds good".
 */
const MIN_LENGTH = { statement: 6, named: 12, aside: 20, inBulk: 40 };

/** What an earlier redaction has left of a text, such as "The PIN is", says too little unless it is long. */
export const isTelling = (text: string, length: number) =>
  text.includes(BLOCK)
    ? text.replaceAll(BLOCK, "").length >= Math.max(length, MIN_LENGTH.aside)
    : text.length >= length;

/** Lists the wordings by which the chosen content, and the memories derived from it, may have been copied. */
export async function listCopiedPhrases(
  from: PacedContext,
  { selection: { ids = [] }, records, others, attributor }: Choice,
  derived: readonly StoredMemory[],
): Promise<CopiedPhrases[]> {
  const sources = new Map<string, CopiedPhrases["source"]>();
  const found: CopiedPhrases[] = [];
  for (const record of [...records, ...derived]) {
    await from.pace();
    const [source, isNamed] = [
      toSource(attributor.attributeRecord(record)),
      ids.includes(record.id),
    ];
    sources.set(record.id, source);
    found.push({ phrases: await listWordings(from, record, isNamed), source, isNamed });
  }
  for (const { id: quotedBy, body } of await findCitingMemories(from, records))
    for (const { id, quote } of body.sources) {
      const source = sources.get(id);
      if (source && quote) found.push({ phrases: [quote], source, isNamed: true, quotedBy });
    }
  for await (const event of readWordsInRuns(from, others)) {
    await attributor.learnRuns([event.stream]);
    const phrases = listPassages(payloadOf(UserMessage, event)?.text ?? "").filter(
      ({ length }) => length >= MIN_LENGTH.inBulk,
    );
    const source = toSource({ ...attributor.attributeEvent(event), kind: "run" });
    found.push({ phrases, source, isNamed: false });
  }
  return found.filter(({ phrases }) => phrases.length > 0);
}

/** Reads what users said in the chosen runs, and the messages that were chosen from other runs. */
async function* readWordsInRuns({ journal, reader }: ReadContext, others: Choice["others"]) {
  for (const { id, kind } of others) {
    if (kind === "message") yield* (await journal.find(reader, FULL_GRANT, [id])).values();
    if (kind === "run")
      yield* queryAllEvents(journal, reader, FULL_GRANT, {
        stream: id,
        types: [UserMessage.type],
        limit: 100,
      });
  }
}

const listPassages = (text: string) =>
  splitPassages(text).map(({ start, end }) => text.slice(start, end));

/** The wordings by which a record may have been copied elsewhere. */
async function listWordings(
  from: ReadContext,
  record: StoredRecord,
  isNamed: boolean,
): Promise<string[]> {
  const atLeast = (length: number, texts: (string | undefined)[]) =>
    texts.filter(
      (text): text is string =>
        text !== undefined && isTelling(text, isNamed ? length : MIN_LENGTH.inBulk),
    );

  if (record.kind !== "memory") {
    const versions = record.kind === "source" ? await loadHistory(from, record) : [record];
    return atLeast(
      MIN_LENGTH.named,
      versions.flatMap(({ body }) => listPassages(body.text)),
    );
  }

  const bodies = (await loadHistory(from, record)).map(({ body }) => body);
  const texts = [...new Set(bodies.map(({ text }) => text))];
  const quotes = bodies.flatMap(({ sources }) => sources.map(({ quote }) => quote));
  const restated = isNamed
    ? await findRestatingSentences(
        from,
        record,
        texts.filter((text) => isTelling(text, 0)),
        bodies.flatMap(({ sources }) => sources),
      )
    : [];
  return [
    ...atLeast(MIN_LENGTH.statement, [...texts, ...quotes, ...restated]),
    ...atLeast(
      MIN_LENGTH.aside,
      bodies.map(({ rationale }) => rationale),
    ),
  ];
}

/** The sentences, in a memory's sources and anywhere else in its project, that say what it says. */
async function findRestatingSentences(
  from: ReadContext,
  { project }: StoredMemory,
  texts: readonly string[],
  cited: StoredMemory["body"]["sources"],
): Promise<string[]> {
  const sources = await loadRecords(
    from,
    cited.flatMap(({ id, quote }) => (quote ? [] : id)),
  );
  const sentences: string[] = [];
  for (const text of texts) {
    for (const source of sources.values()) {
      const closest = findClosestSentence(text, source.body.text);
      if (closest && closest.coverage >= 0.5) sentences.push(closest.text);
    }
    const { hits } = await search(from, { project, query: text, everyEndUser: true, limit: 200 });
    const records = await loadRecords(from, toIds(hits));
    for (const { id, start, end } of hits) {
      sentences.push(...findRestatements(text, records.get(id)?.body.text.slice(start, end) ?? ""));
    }
  }
  return sentences;
}
