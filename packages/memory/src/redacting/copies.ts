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
import type { CopiedPhrase } from "./copy-rules.js";
import { findCitingMemories } from "./derived-memories.js";

/*
 * The shortest texts that count as copies, since shorter ones occur by chance. A record that was
 * chosen by id has a lower threshold than those of a whole conversation, which is full of phrases
 * like "sounds good".
 */
const MIN_LENGTH = { statement: 6, named: 12, aside: 20, inBulk: 40 };

/** Lists the wordings by which the chosen content, and the memories derived from it, may have been copied. */
export async function listCopiedPhrases(
  from: ReadContext,
  { selection: { ids = [] }, records, others, attributor }: Choice,
  derived: readonly StoredMemory[],
): Promise<CopiedPhrase[]> {
  const sources = new Map(
    [...records, ...derived].map((record) => [record.id, attributor.attributeRecord(record)]),
  );
  const phrases: CopiedPhrase[] = [];
  for (const record of [...records, ...derived]) {
    const [source, isNamed] = [sources.get(record.id), ids.includes(record.id)];
    for (const phrase of await listWordings(from, record, isNamed))
      if (source) phrases.push({ phrase, source, isNamed });
  }
  for (const { id: quotedBy, body } of await findCitingMemories(from, records))
    for (const { id, quote: phrase } of body.sources) {
      const source = sources.get(id);
      if (source && phrase) phrases.push({ phrase, source, isNamed: true, quotedBy });
    }
  for (const { id: stream } of others.filter(({ kind }) => kind === "run")) {
    const said = queryAllEvents(from.journal, from.reader, FULL_GRANT, {
      stream,
      types: [UserMessage.type],
    });
    for await (const event of said) {
      const source = attributor.attributeEvent(event);
      for (const phrase of listPassages(payloadOf(UserMessage, event)?.text ?? ""))
        if (phrase.length >= MIN_LENGTH.inBulk) phrases.push({ phrase, source, isNamed: false });
    }
  }
  return phrases;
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
        text !== undefined && text.length >= (isNamed ? length : MIN_LENGTH.inBulk),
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
        texts,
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
