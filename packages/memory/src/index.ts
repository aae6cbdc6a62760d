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
export type { Answered } from "./evaluating/receipt.js";
export { readMidTurnSpeech, readTail } from "./importing/formats/claude-code-transcript.js";
export { runsFormat } from "./importing/formats/runs.js";
export type { Place } from "./importing/import-memory.js";
export type { Moment } from "./importing/read-recording.js";
export { readRun } from "./importing/read-recording.js";
export type { Item, RecallResult } from "./reading/item.js";
