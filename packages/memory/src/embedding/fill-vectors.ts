import { getErrorCode, isWithinCeiling } from "@keelson/core-contracts";
import type { Embedder, PrepareOptions } from "@keelson/inference";
import type { Entry } from "@keelson/retrieval";
import { digestEntry, type VectorSpace } from "@keelson/retrieval";
import type { MemoryDeps } from "../deps.js";
import { memoryFault } from "../faults.js";
import { buildEntries } from "../indexing/entries.js";
import { splitPassages } from "../indexing/passages.js";
import { loadRecords } from "../model/records.js";

const ENTRIES_PER_WRITE = 64;
/** A model reads about one passage at a time. The rest of a very long message is found by its words. */
const MAX_PASSAGES = 8;

export interface FillOptions extends PrepareOptions {
  /** Do nothing if more entries than this are waiting. */
  readonly atMost?: number;
}

/**
 * Vectors are matched to their texts by position, so one missing vector would misalign the rest.
 */
async function embedAll(embedder: Embedder, texts: string[], signal?: AbortSignal) {
  const vectors = texts.length > 0 ? await embedder.embed(texts, "document", signal) : [];
  if (vectors?.length === texts.length && vectors.every((vector) => vector?.length > 0))
    return vectors;
  throw memoryFault(
    "vectors_missing",
    `The embedder ${embedder.name} did not give one vector for each text. Check its server.`,
  );
}

/**
 * Embeds a sample to learn the vectors' length, which a provider does not state and can change
 * under the same model name.
 */
async function probeVectorSpace(embedder: Embedder, signal?: AbortSignal): Promise<VectorSpace> {
  const [vector] = await embedAll(embedder, ["size"], signal);
  return { model: embedder.name, dimensions: vector?.length ?? 0 };
}

/**
 * Embeds the index entries that have no vector from the configured model. No transaction is open
 * while the model works.
 */
export async function fillVectors(
  deps: MemoryDeps,
  { signal, onProgress, atMost = Infinity }: FillOptions = {},
) {
  const { database, index, embedder } = deps;
  if (!embedder) return { embedded: 0, waiting: 0 };
  const space = await probeVectorSpace(embedder, signal);
  const total = await index.vectors.countLacking(database, space, Number.MAX_SAFE_INTEGER);
  if (total > atMost) return { embedded: 0, waiting: total };

  for (let embedded = 0, refused = 0; ; ) {
    signal?.throwIfAborted();
    const lacking = await index.vectors.lacking(database, space, ENTRIES_PER_WRITE);
    if (lacking.length === 0) return { embedded, waiting: 0, ...(refused > 0 && { refused }) };

    const known = await loadEntryTexts(
      deps,
      lacking.flatMap(({ id, hasVectors }) => (hasVectors ? [] : id)),
    );
    const texts = lacking.map(({ id, digest, hasVectors }) =>
      hasVectors ? [] : (known.get(`${id} ${digest}`) ?? []),
    );
    const vectors = await embedEach(embedder, texts.flat(), signal);
    refused += vectors.filter((vector) => vector === undefined).length;
    const made = lacking.map((entry, at) => ({
      ...entry,
      vectors: vectors.splice(0, texts[at]?.length).filter((vector) => vector !== undefined),
    }));
    await database.giveWay();
    await database.transaction((tx) => index.vectors.store(tx, space, made));

    embedded += lacking.length;
    onProgress?.({ task: "Embedding", done: embedded, total: Math.max(total, embedded) });
  }
}

/**
 * Splits a refused batch in half until the refused texts are isolated. Those get no vector, and the
 * others still do.
 */
async function embedEach(
  embedder: Embedder,
  texts: string[],
  signal?: AbortSignal,
): Promise<(ArrayLike<number> | undefined)[]> {
  try {
    return await embedAll(embedder, texts, signal);
  } catch (error) {
    if (getErrorCode(error) !== "model_input_refused") throw error;
    // If the provider refuses every text, the probe throws, so no entry is marked as done.
    if (texts.length === 1) return probeVectorSpace(embedder, signal).then(() => [undefined]);
    const half = texts.length >> 1;
    return [
      ...(await embedEach(embedder, texts.slice(0, half), signal)),
      ...(await embedEach(embedder, texts.slice(half), signal)),
    ];
  }
}

async function loadEntryTexts(
  deps: MemoryDeps,
  ids: readonly string[],
): Promise<Map<string, string[]>> {
  const stores = { ...deps, reader: deps.database };
  const texts = new Map<string, string[]>();
  for (const record of (await loadRecords(stores, ids)).values()) {
    if (deps.embedder?.local === false && !isWithinCeiling("internal", record.sensitivity))
      continue;
    for (const entry of await buildEntries(stores, record))
      texts.set(`${entry.id} ${digestEntry(entry)}`, splitForEmbedding(entry));
  }
  return texts;
}

const splitForEmbedding = ({ text }: Entry) =>
  splitPassages(text.slice(0, 20_000))
    .slice(0, MAX_PASSAGES)
    // Servers refuse half of a surrogate pair, and some a NUL.
    .map(({ start, end }) => text.slice(start, end).replace(/[\p{Cs}\0]/gu, " "));
