import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { Fault, messageOf } from "@keelson/core-contracts";
import type { Embedder, Preparation, Reranker } from "../embedder.js";
import { inferenceFault } from "../faults.js";
import { type DownloadEvent, type Engine, installEngine, loadEngine } from "./engine.js";

export interface LocalModelOptions {
  /** A Hugging Face repository with quantised ONNX weights, or a folder that holds one. */
  readonly model: string;
  /** Where the engine and the models are kept. */
  readonly cache: string;
}

type Loading = Parameters<Engine["pipeline"]>[2];

/** Loads a model once. Only `prepare` downloads, and a failure is tried afresh the next time. */
function lazily<Loaded>(
  { model, cache }: LocalModelOptions,
  load: (engine: Engine, options: Loading) => Promise<Loaded>,
) {
  let loaded: Promise<Loaded> | undefined;
  async function attempt(preparation?: Preparation) {
    const progress_callback = ({
      status,
      file = "",
      loaded: done = 0,
      total = 0,
    }: DownloadEvent) => {
      if (status !== "progress" || !file.endsWith(".onnx")) return;
      preparation?.onProgress?.({ task: `Fetching ${model}`, done, total });
    };
    try {
      if (preparation) await installEngine(cache, preparation);
      const options = {
        dtype: "q8",
        cache_dir: join(cache, "models"),
        local_files_only: !preparation,
      };
      return await load(
        loadEngine(cache),
        preparation ? { ...options, progress_callback } : options,
      );
    } catch (cause) {
      loaded = undefined;
      if (cause instanceof Fault) throw cause;
      const trouble = preparation
        ? `could not be fetched: ${messageOf(cause).slice(0, 300)}`
        : "is not downloaded. Run: keelson reindex";
      throw inferenceFault("model_missing", `The model ${model} ${trouble}`, { cause });
    }
  }
  const get = (preparation?: Preparation) => {
    loaded ??= setImmediate().then(() => attempt(preparation));
    return loaded;
  };
  return {
    get,
    prepare: async (preparation: Preparation) => void (await get().catch(() => get(preparation))),
  };
}

/** One text at a time: it is as quick, and in a quantised model a text's result depends on its batch. */
async function eachInTurn<Result>(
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

export function localEmbedder(
  options: LocalModelOptions & Pick<Embedder, "minSimilarity"> & { isEnglish?: boolean },
): Embedder {
  const { model, minSimilarity } = options;
  const { get, prepare } = lazily(options, (engine, loading) =>
    engine.pipeline("feature-extraction", model, loading),
  );
  return {
    ...{ name: `${model} (local)`, minSimilarity, prepare },
    async embed(texts, as, signal) {
      // It reads every unknown character alike, and would find all such texts close.
      if (as === "query" && options.isEnglish && !texts.every((text) => /[a-z]{2}/i.test(text))) {
        throw inferenceFault("model_input_refused", `${model} reads only English.`);
      }
      const extract = await get();
      return eachInTurn(
        texts,
        signal,
        async (text) => (await extract(text, { pooling: "mean", normalize: true })).data,
      );
    },
  };
}

export function localReranker(options: LocalModelOptions): Reranker {
  const { model: name } = options;
  const { get, prepare } = lazily(options, async (engine, loading) => ({
    tokenize: await engine.AutoTokenizer.from_pretrained(name, loading),
    classify: await engine.AutoModelForSequenceClassification.from_pretrained(name, loading),
  }));
  return {
    ...{ name, prepare },
    async score(query, texts, signal) {
      const { tokenize, classify } = await get();
      return eachInTurn(texts, signal, async (text) => {
        const { logits } = await classify(
          tokenize(query, { text_pair: text, truncation: true, max_length: 384 }),
        );
        return logits.data.at(-1) ?? 0;
      });
    },
  };
}
