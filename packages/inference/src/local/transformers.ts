import { exec } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { promisify } from "node:util";
import { getErrorMessage } from "@keelson/core-contracts";
import type { PrepareOptions } from "../embedder.js";
import { inferenceFault } from "../faults.js";

/* transformers.js takes about 480 MB, so it is installed on request and is not a dependency. */

const PACKAGE = "@huggingface/transformers";
const VERSION = "4.3.2";

export type ModelLoadOptions = {
  dtype: string;
  cache_dir: string;
  local_files_only: boolean;
  progress_callback?: (event: DownloadEvent) => void;
};
export type DownloadEvent = { status: string; file?: string; loaded?: number; total?: number };
type Tensor = { data: Float32Array };
type Tokens = { data: BigInt64Array };
interface Tokenizer {
  (text: string, options: { text_pair: string; truncation: true; max_length: number }): object;
  readonly chat_template?: unknown;
  apply_chat_template(messages: object[], options: object): { input_ids: Tokens };
  decode(tokens: bigint[], options: { skip_special_tokens: true }): string;
}

/** The part of the transformers.js API that this package uses. */
export interface Transformers {
  pipeline(
    task: "feature-extraction",
    model: string,
    options: ModelLoadOptions,
  ): Promise<(text: string, options: { pooling: string; normalize: true }) => Promise<Tensor>>;
  readonly AutoTokenizer: {
    from_pretrained(model: string, options: ModelLoadOptions): Promise<Tokenizer>;
  };
  readonly AutoModelForCausalLM: {
    from_pretrained(
      model: string,
      options: ModelLoadOptions,
    ): Promise<{ generate(options: object): Promise<Tokens> }>;
  };
  readonly InterruptableStoppingCriteria: new () => { interrupt(): void };
  readonly AutoModelForSequenceClassification: {
    from_pretrained(
      model: string,
      options: ModelLoadOptions,
    ): Promise<(input: object) => Promise<{ logits: Tensor }>>;
  };
}

const getEngineFolder = (cache: string) => join(cache, `engine-${VERSION}`);

export function loadEngine(cache: string, command: string): Transformers {
  if (existsSync(getEngineFolder(cache)))
    return createRequire(join(getEngineFolder(cache), "package.json"))(PACKAGE);
  throw inferenceFault("model_missing", `The local model engine is not installed. Run: ${command}`);
}

/**
 * Installs transformers.js with the user's own npm. The folder gets its final name only once it is
 * complete.
 */
export async function installEngine(
  cache: string,
  { signal, onProgress }: PrepareOptions,
): Promise<void> {
  if (existsSync(getEngineFolder(cache))) return;
  await mkdir(cache, { recursive: true });
  const draft = await mkdtemp(join(cache, "installing-"));
  const ticking = setInterval(
    () => onProgress?.({ task: "Installing the model engine, about 480 MB" }),
    200,
  );
  try {
    await writeFile(
      join(draft, "package.json"),
      JSON.stringify({ private: true, dependencies: { [PACKAGE]: VERSION } }),
    );
    // Without `--prefix`, the variables that `npm start` sets would point npm at that project.
    await promisify(exec)(
      "npm install --prefix . --ignore-scripts --no-audit --no-fund --loglevel error",
      { cwd: draft, signal },
    );
    await rename(draft, getEngineFolder(cache));
  } catch (cause) {
    signal?.throwIfAborted();
    if (existsSync(getEngineFolder(cache))) return;
    throw inferenceFault(
      "model_missing",
      `npm could not install ${PACKAGE}: ${getErrorMessage(cause).slice(0, 400)}`,
      { cause },
    );
  } finally {
    clearInterval(ticking);
    await rm(draft, { recursive: true, force: true });
  }
}
