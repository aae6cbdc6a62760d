import { toBatches } from "@keelson/core-contracts";
import type { ReadContext } from "../deps.js";
import { facet } from "../indexing/facets.js";
import { browseMemories, listIndexedProjects, search, toIds } from "../indexing/find.js";
import { splitPassages } from "../indexing/passages.js";
import {
  loadHistory,
  loadRecords,
  type StoredMemory,
  type StoredRecord,
} from "../model/records.js";
import { findRestatements } from "../text/restatements.js";
import { findClosestSentence } from "../text/sentences.js";

/*
 * The shortest texts that count as copies, since shorter ones occur by chance. A record that was
 * chosen by id has a lower threshold than those of a whole conversation, which is full of phrases
 * like "sounds good".
 */
const MIN_LENGTH = { statement: 6, named: 12, aside: 20, inBulk: 40 };

/**
 * Finds the memories whose only sources are these records, or that were learned from these runs,
 * and then the memories derived from those.
 */
export async function findDerivedMemories(
  from: ReadContext,
  records: readonly StoredRecord[],
  runs: readonly string[],
): Promise<StoredMemory[]> {
  const projects = runs.length > 0 ? await listIndexedProjects(from) : [];
  const learned = await findCitingMemories(
    from,
    projects.flatMap((project) => runs.map((id) => ({ id, project }))),
  );
  const gone = new Set(records.map(({ id }) => id));
  const derived = learned.filter(({ id }) => !gone.has(id) && gone.add(id));
  for (let last = [...records, ...derived]; last.length > 0; ) {
    const citers = await findCitingMemories(from, last);
    const stored = await loadRecords(
      from,
      citers.flatMap(({ body }) => body.sources.map(({ id }) => id)),
    );
    const isGone = ({ id }: { id: string }) => gone.has(id) || !stored.has(id);
    const found = citers.filter(
      ({ id, body }) => !gone.has(id) && body.sources.every(isGone) && gone.add(id),
    );
    derived.push(...found);
    last = found;
  }
  return derived;
}

async function findCitingMemories(
  from: ReadContext,
  records: readonly Pick<StoredRecord, "id" | "project">[],
): Promise<StoredMemory[]> {
  const memories: StoredMemory[][] = [];
  for (const project of new Set(records.map((record) => record.project))) {
    const cited = records
      .filter((record) => record.project === project)
      .map(({ id }) => facet.cites(id));
    for await (const some of toBatches(cited, 200)) {
      memories.push(await browseMemories(from, { project, facets: [some], everyEndUser: true }));
    }
  }
  return memories.flat();
}

/** Finds what other memories have quoted from these records. */
export async function findQuotes(from: ReadContext, records: readonly StoredRecord[]) {
  const ids = new Set(records.map(({ id }) => id));
  return (await findCitingMemories(from, records)).map((record) => {
    const phrases = record.body.sources.flatMap(({ id, quote }) => (ids.has(id) && quote) || []);
    return { record, phrases };
  });
}

/** The wordings by which a record may have been copied elsewhere. */
export async function listWordings(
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
    const passages = versions.flatMap(({ body: { text } }) =>
      splitPassages(text).map(({ start, end }) => text.slice(start, end)),
    );
    return atLeast(MIN_LENGTH.named, passages);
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
