import type { Dialect } from "@keelson/database";
import { bitScan } from "./bit-scan.js";
import { pgvector } from "./pgvector.js";
import type { VectorStore } from "./vector-store.js";

export const VECTORS: Readonly<Record<Dialect["vectors"], VectorStore>> = {
  bits: bitScan,
  pgvector,
};
