import type { Transaction } from "@keelson/database";

import type { SearchView } from "../search/filter.js";

export interface VectorMatch {
  /** The entry's `seq`. An entry appears once for each of its vectors. */
  readonly seq: number;
  readonly similarity: number;
}

/** Gives about `limit` of the nearest vectors whose entries the view admits, in any order. */
export type VectorSearch = (
  view: SearchView,
  signature: string,
  vector: Float32Array,
  limit: number,
) => Promise<VectorMatch[]>;

/**
 * The part of vector search that differs between the databases. Vectors have length 1, so a dot
 * product is a cosine.
 */
export interface VectorStore {
  readonly columns: string;
  readonly index: string;
  /** Prepares the database for vectors with this signature. Throws if it cannot store them. */
  prepare?(tx: Transaction, signature: string, dimensions: number): Promise<void>;
  toColumns(vector: Float32Array): Record<string, unknown>;
  createSearch(): VectorSearch;
}
