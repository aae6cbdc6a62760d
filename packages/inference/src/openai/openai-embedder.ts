import { z } from "zod";
import type { Embedder } from "../embedder.js";
import { createJsonRoute } from "../providers/json-route.js";
import type { Endpoint } from "../providers/send-once.js";

/** The options of `openAiEmbedder`. */
export interface OpenAiEmbedderOptions extends Endpoint, Pick<Embedder, "minSimilarity" | "local"> {
  readonly model: string;
  /** For a model that can shorten its vectors. */
  readonly dimensions?: number;
  /** What some models want before each text, such as `search_query: `. */
  readonly queryPrefix?: string;
  readonly documentPrefix?: string;
}

/** Well inside every known server's limit. */
const TEXTS_PER_REQUEST = 32;

const buildEmbeddingsSchema = (count: number) =>
  z.object({
    data: z
      .array(z.object({ index: z.int().default(0), embedding: z.array(z.number()).min(1) }))
      .refine(({ length }) => length === count, "must have one vector for each text")
      .refine(
        (data) => new Set(data.map(({ embedding }) => embedding.length)).size === 1,
        "must have vectors of one size",
      )
      // Some servers give no vector an index.
      .refine(
        (data) => [1, count].includes(new Set(data.map(({ index }) => index)).size),
        "must give each vector an index of its own",
      ),
  });

/** An embedder for any server that has OpenAI's `/embeddings` route. */
export function openAiEmbedder(options: OpenAiEmbedderOptions): Embedder {
  const { model, dimensions, minSimilarity, queryPrefix = "", documentPrefix = "" } = options;
  // No retries by default: recall falls back to text search, and the job that fills in vectors has
  // its own retries.
  const ask = createJsonRoute(
    { ...options, retries: options.retries ?? 0 },
    { path: "embeddings" },
    "embeddings",
  );
  return {
    name: `${documentPrefix}${model}`,
    minSimilarity,
    local: options.local ?? false,
    async embed(texts, as, signal) {
      const vectors: number[][] = [];
      for (let from = 0; from < texts.length; from += TEXTS_PER_REQUEST) {
        const input = texts
          .slice(from, from + TEXTS_PER_REQUEST)
          .map((text) => (as === "query" ? queryPrefix : documentPrefix) + text);
        const { data } = await ask(
          buildEmbeddingsSchema(input.length),
          { model, input, dimensions, encoding_format: "float" },
          signal,
        );
        vectors.push(...data.sort((a, b) => a.index - b.index).map(({ embedding }) => embedding));
      }
      return vectors;
    },
  };
}
