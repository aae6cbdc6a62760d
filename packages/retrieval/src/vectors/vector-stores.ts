import { type Dialect } from "@keelson/database/internal";
import { bitScan } from "./bit-scan.js";
import { pgvector } from "./pgvector.js";
import { type VectorStore } from "./vector-store.js";

export const VECTORS: Readonly<Record<Dialect["vectors"], VectorStore>> = {
  bits: bitScan,
  pgvector,
};
