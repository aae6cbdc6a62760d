export { Fault, type Page } from "@keelson/core-contracts";
export type { Embedder } from "@keelson/inference";
export {
  type AddOptions,
  type EmbeddedMemory,
  type ListOptions,
  type MemoryOptions,
  openMemory,
  type SearchOptions,
} from "./embedded/open-memory.js";
export type { Item, RecallResult } from "./reading/item.js";
