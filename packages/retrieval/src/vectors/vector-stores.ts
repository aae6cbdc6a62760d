import type { Dialect, Transaction } from "@keelson/database/internal";

import type { SearchView } from "../search/candidates.js";
import { bitScan } from "./bit-scan.js";
import { pgvector } from "./pgvector.js";

export interface VectorMatch {
  /** The entry's. It comes once for each of its vectors. */
  readonly seq: number;
  readonly similarity: number;
}

/** All that differs between the databases. Vectors have length 1, so a dot product is a cosine. */
export interface VectorStore {
  readonly columns: string;
  readonly index: string;
  /** Makes ready to hold vectors with this signature. Throws if the database cannot. */
  prepare?(tx: Transaction, signature: string, dimensions: number): Promise<void>;
  toColumns(vector: Float32Array): Record<string, unknown>;
  /** Gives about `limit` of the nearest vectors whose entries the view admits, in any order. */
  createSearch(): (
    view: SearchView,
    signature: string,
    vector: Float32Array,
    limit: number,
  ) => Promise<VectorMatch[]>;
}

export const VECTORS: Readonly<Record<Dialect["vectors"], VectorStore>> = {
  bits: bitScan,
  pgvector,
};
