import type { OperationContext } from "@keelson/core-contracts/internal";

export type Preparation = Partial<Pick<OperationContext, "signal" | "onProgress">>;

export interface Prepared {
  /** Installs and downloads what it needs. Nothing else that it does fetches anything. */
  prepare?(preparation: Preparation): Promise<void>;
}

export interface Embedder extends Prepared {
  /** Signs its vectors, so it must change whenever they would. */
  readonly name: string;
  /** False if what it is sent leaves its owner. It then gets no private text. */
  readonly local?: boolean;
  /** The cosine below which two texts are unrelated, for this model. 0.3 by default. */
  readonly minSimilarity?: number;
  /** One vector for each text, in order. */
  embed(
    texts: readonly string[],
    as: "query" | "document",
    signal?: AbortSignal,
  ): Promise<ArrayLike<number>[]>;
}

/** A cross-encoder, which reads a query and a text together. */
export interface Reranker extends Prepared {
  readonly name: string;
  /** One score for each text, in order. Higher is better. */
  score(query: string, texts: readonly string[], signal?: AbortSignal): Promise<number[]>;
}
