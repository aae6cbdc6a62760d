import { setImmediate } from "node:timers/promises";
import type { Embedder, Reranker } from "../embedder.js";
import { inferenceFault } from "../faults.js";
import { createLazyModel, type LocalModelOptions } from "./lazy-model.js";

const FETCH = "keelson reindex";

/**
 * Runs one text at a time. Batching is no faster, and in a quantised model it makes a text's result
 * depend on the rest of its batch.
 */
async function mapSequentially<Result>(
  texts: readonly string[],
  signal: AbortSignal | undefined,
  run: (text: string) => Promise<Result>,
) {
  const results: Result[] = [];
  for (const text of texts) {
    signal?.throwIfAborted();
    results.push(await run(text));
    await setImmediate();
  }
  return results;
}

/**
 * An embedding model that runs in this process. With `isEnglish`, it refuses a query that has no
 * Latin letters.
 */
export function localEmbedder(
  options: LocalModelOptions & Pick<Embedder, "minSimilarity"> & { isEnglish?: boolean },
): Embedder {
  const { model, minSimilarity } = options;
  const { get, prepare } = createLazyModel(options, FETCH, (engine, loading) =>
    engine.pipeline("feature-extraction", model, loading),
  );
  return {
    name: `${model} (local)`,
    minSimilarity,
    prepare,
    async embed(texts, as, signal) {
      // An English model reads all unknown characters alike, so it would find all such texts
      // similar.
      if (as === "query" && options.isEnglish && !texts.every((text) => /[a-z]{2}/i.test(text))) {
        throw inferenceFault("model_input_refused", `${model} reads only English.`);
      }
      const extract = await get();
      return mapSequentially(
        texts,
        signal,
        async (text) => (await extract(text, { pooling: "mean", normalize: true })).data,
      );
    },
  };
}

/** A reranking model that runs in this process. */
export function localReranker(options: LocalModelOptions): Reranker {
  const { model: name } = options;
  const { get, prepare } = createLazyModel(options, FETCH, async (engine, loading) => ({
    tokenize: await engine.AutoTokenizer.from_pretrained(name, loading),
    classify: await engine.AutoModelForSequenceClassification.from_pretrained(name, loading),
  }));
  return {
    name,
    prepare,
    async score(query, texts, signal) {
      const { tokenize, classify } = await get();
      return mapSequentially(texts, signal, async (text) => {
        const { logits } = await classify(
          tokenize(query, { text_pair: text, truncation: true, max_length: 384 }),
        );
        return logits.data.at(-1) ?? 0;
      });
    },
  };
}
