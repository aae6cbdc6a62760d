import { existsSync } from "node:fs";
import { Name, toFileFault } from "@keelson/core-contracts";
import { type Embedder, localEmbedder, localReranker, openAiEmbedder } from "@keelson/inference";
import { parseDocument } from "yaml";
import { z } from "zod";
import { runtimeFault } from "../faults.js";
import type { KeelsonConfig } from "./config.js";
import { Endpoint, type ReadSecret, resolveModelCache, Seconds, toEndpoint } from "./endpoint.js";
import { readText } from "./read-text.js";
import { replaceFile } from "./replace-file.js";

const LOCAL_MODEL = "Xenova/all-MiniLM-L6-v2";
const minSimilarity = z.number().min(-1).max(1).optional();

export const EmbeddingsSection = z.strictObject({
  use: Name.default("off"),
  local: z.strictObject({ name: Name.default(LOCAL_MODEL), minSimilarity }).prefault({}),
  reranker: Name.nullish(),
  providers: z
    .record(
      Name,
      Endpoint.extend({
        name: Name,
        timeoutSeconds: Seconds.default(120),
        local: z.boolean().optional(),
        dimensions: z.int().min(1).optional(),
        minSimilarity,
        queryPrefix: z.string().optional(),
        documentPrefix: z.string().optional(),
      }),
    )
    .nullish(),
});

/** Builds the embedder and reranker. `chosen` comes from the environment, and overrides the file. */
export function createRecallModels(
  { use, local, reranker, providers }: z.output<typeof EmbeddingsSection>,
  chosen: string | undefined,
  readSecret: ReadSecret,
): Pick<KeelsonConfig, "embedder" | "reranker"> {
  const name = chosen || use;
  const cache = resolveModelCache();
  function embedder(): Embedder {
    if (name === "local")
      return localEmbedder({
        ...local,
        model: local.name,
        cache,
        isEnglish: local.name === LOCAL_MODEL,
      });
    const provider = new Map(Object.entries(providers ?? {})).get(name);
    if (provider)
      return openAiEmbedder({ ...toEndpoint(provider, readSecret), model: provider.name });
    const known = ["off", "local", ...Object.keys(providers ?? {})].join(", ");
    throw runtimeFault(
      "config_invalid",
      `${chosen ? "KEELSON_EMBEDDINGS" : "embeddings.use"} must be one of ${known}, not ${name}.`,
    );
  }
  if (name === "off") return {};
  return {
    embedder: embedder(),
    reranker: reranker ? localReranker({ model: reranker, cache }) : undefined,
  };
}

/** Sets `embeddings.use` in `config.yaml`, and keeps the rest with its comments. */
export async function chooseEmbeddings(file: string, use: string): Promise<void> {
  try {
    const document = parseDocument(existsSync(file) ? readText(file) : "");
    if (!document.get("embeddings")) document.set("embeddings", document.createNode({}));
    document.setIn(["embeddings", "use"], use);
    await replaceFile(file, document.toString());
  } catch (error) {
    throw toFileFault(file, error);
  }
}
