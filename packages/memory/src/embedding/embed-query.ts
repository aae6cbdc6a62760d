import type { Embedder } from "@keelson/inference";
import { analyse, type Search } from "@keelson/retrieval";
import { memoryFault } from "../faults.js";

/** Recall does not wait long for an embedder, since it can do without one. */
const WAIT_MS = 5000;

export function queryEmbedding(embedder: Embedder, query: string): NonNullable<Search["embed"]> {
  return async (speakers) => {
    // Ranking has already taken note of a speaker, and in their own messages they are "I".
    const text = query
      .slice(0, 2000)
      .replace(/([\p{L}\p{M}]+)(['’]s)?/gu, (word, name, possessive) =>
        speakers.includes(analyse(name).join(" ")) ? (possessive ? "my" : "I") : word,
      );
    const timeout = AbortSignal.timeout(WAIT_MS);
    const [vector = []] = await embedder.embed([text], "query", timeout).catch((error) => {
      throw timeout.aborted
        ? memoryFault("embedder_slow", `The embedder did not answer in ${WAIT_MS / 1000} s.`)
        : error;
    });
    return { model: embedder.name, vector, minSimilarity: embedder.minSimilarity ?? 0.3 };
  };
}
