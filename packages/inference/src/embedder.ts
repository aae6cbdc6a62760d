import type { OperationContext } from "@keelson/core-contracts";

/** How to cancel a download, and how to hear of its progress. */
export type PrepareOptions = Partial<Pick<OperationContext, "signal" | "onProgress">>;

export interface Preparable {
  /** Installs and downloads what the model needs. No other method downloads anything. */
  prepare?(preparation: PrepareOptions): Promise<void>;
}

/** The port for a model that turns texts into vectors. */
export interface Embedder extends Preparable {
  /** Stored with each vector, so the name must change whenever the vectors would. */
  readonly name: string;
  /** False if texts go to a third party. The embedder then gets no private text. */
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
export interface Reranker extends Preparable {
  readonly name: string;
  /** One score for each text, in order. Higher is better. */
  score(query: string, texts: readonly string[], signal?: AbortSignal): Promise<number[]>;
}
