import type { Dialect } from "@keelson/database";
import type { VectorMatches } from "../ranking/rank.js";
import type { SearchView } from "../search/filter.js";
import { toSignature, toUnitVector } from "./space.js";
import type { VectorSearch } from "./vector-store.js";
import { VECTORS } from "./vector-stores.js";
import { countUnembedded } from "./write-vectors.js";

export interface QueryVector extends Pick<VectorMatches, "minSimilarity"> {
  /** The name of the model that made the vector. */
  readonly model: string;
  readonly vector: ArrayLike<number>;
}

export type NearestSearch = (
  view: SearchView,
  query: QueryVector,
  limit: number,
) => Promise<VectorMatches & { isPartial: boolean }>;

export function createNearestSearch(): NearestSearch {
  const searches = new Map<Dialect["vectors"], VectorSearch>();
  return async (view, { model, vector, minSimilarity }, limit) => {
    const kind = view.reader.dialect.vectors;
    const search = searches.get(kind) ?? VECTORS[kind].createSearch();
    searches.set(kind, search);

    const found = await search(
      view,
      toSignature(model, vector.length),
      toUnitVector(vector),
      limit,
    );
    // The two databases round differently, and must still agree on ties.
    const rounded = found.map(
      ({ seq, similarity }) => [seq, Math.round(similarity * 1e4) / 1e4] as const,
    );
    const similarities = new Map<number, number>();
    for (const [seq, similarity] of rounded.sort((a, b) => b[1] - a[1] || b[0] - a[0])) {
      if (similarities.size < limit && !similarities.has(seq)) similarities.set(seq, similarity);
    }
    const lacking = await countUnembedded(
      view.reader,
      { model, dimensions: vector.length },
      100,
      view.filter.project,
    );
    return { similarities, minSimilarity, isPartial: lacking > 0 };
  };
}
