import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { Fault, getErrorMessage } from "@keelson/core-contracts";
import type { PrepareOptions } from "../embedder.js";
import { inferenceFault } from "../faults.js";
import {
  type DownloadEvent,
  installEngine,
  loadEngine,
  type ModelLoadOptions,
  type Transformers,
} from "./transformers.js";

/** The options of a model that runs in this process. */
export interface LocalModelOptions {
  /** A Hugging Face repository with quantised ONNX weights, or a folder that holds one. */
  readonly model: string;
  /** Where the engine and the models are kept. */
  readonly cache: string;
}

/**
 * Loads a model on first use, and tries again after a failure. Only `prepare` downloads. `command`
 * is what an error tells the user to run if the model is missing.
 */
export function createLazyModel<Loaded>(
  { model, cache }: LocalModelOptions,
  command: string,
  load: (engine: Transformers, options: ModelLoadOptions) => Promise<Loaded>,
) {
  let loaded: Promise<Loaded> | undefined;
  async function attempt(preparation?: PrepareOptions) {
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
        loadEngine(cache, command),
        preparation ? { ...options, progress_callback } : options,
      );
    } catch (cause) {
      loaded = undefined;
      if (cause instanceof Fault) throw cause;
      const trouble = preparation
        ? `could not be fetched: ${getErrorMessage(cause).slice(0, 300)}`
        : `is not downloaded. Run: ${command}`;
      throw inferenceFault("model_missing", `The model ${model} ${trouble}`, { cause });
    }
  }
  const get = (preparation?: PrepareOptions) => {
    loaded ??= setImmediate().then(() => attempt(preparation));
    return loaded;
  };
  return {
    get,
    prepare: async (preparation: PrepareOptions) =>
      void (await get().catch(() => get(preparation))),
  };
}
