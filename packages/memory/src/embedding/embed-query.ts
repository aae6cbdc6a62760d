import type { Embedder } from "@keelson/inference";
import type { Search } from "@keelson/retrieval";
import { analyse } from "@keelson/retrieval";
import { waitForModel } from "../wait-for-model.js";

/** Recall does not wait long for an embedder, since it can do without one. */
const WAIT = { name: "embedder", seconds: 5 };

/** For an embedder that names no `minSimilarity`. */
export const DEFAULT_MIN_SIMILARITY = 0.3;

export function createQueryEmbedder(
  embedder: Embedder,
  query: string,
): NonNullable<Search["embed"]> {
  return async (speakers) => {
    // Ranking already favours a named speaker. Their name becomes "I", which is how their own
    // messages refer to them.
    const text = query
      .slice(0, 2000)
      .replace(/([\p{L}\p{M}]+)(['’]s)?/gu, (word, name, possessive) =>
        speakers.includes(analyse(name).join(" ")) ? (possessive ? "my" : "I") : word,
      );
    const [vector = []] = await waitForModel(WAIT, (signal) =>
      embedder.embed([text], "query", signal),
    );
    return {
      model: embedder.name,
      vector,
      minSimilarity: embedder.minSimilarity ?? DEFAULT_MIN_SIMILARITY,
    };
  };
}
