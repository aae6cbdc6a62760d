// Memory on a database of its own.

export { Fault, type Page } from "@keelson/core-contracts";
export type { Embedder } from "@keelson/inference";
export type { Profile } from "./briefing/profile.js";
export {
  type AddOptions,
  type EmbeddedMemory,
  type ListOptions,
  type MemoryOptions,
  openMemory,
  type SearchOptions,
} from "./embedded/open-memory.js";
export { Item, RecallResult } from "./reading/item.js";

// Memory on a host's own stores, and the operations that the host serves.

export type {
  FileHistory,
  FileRemoval,
  FolderProjects,
  ReadContext,
  WriteContext,
} from "./deps.js";
export { type CreateMemoryOptions, createMemory, type Memory } from "./memory.js";
export { MemoryWritten, memoryEvents, SourceWritten } from "./model/events.js";
export { memoryKinds } from "./model/kinds.js";
export { deriveCommitTool } from "./operations/commit-tool.js";
export { memoryOperations } from "./operations/memory-operations.js";
export type { MemoryServices } from "./operations/operation.js";
export type { WorkplaceFiles } from "./scopes/files.js";
export { TEAM_FILE } from "./scopes/scope.js";
export { importPart } from "./importing/tables.js";
export { idempotencyKeys, type KeyRow } from "./writing/idempotency-keys.js";

// Writing, with a context from `Memory`.

export { lockProjects } from "./deps.js";
export type { Witness } from "./knowing/witnesses.js";
export type { MemoryType } from "./model/labels.js";
export { WriteReceipt } from "./model/receipt.js";
export { rememberLearned, withdrawRun } from "./writing/learned.js";
export { resolveMessageOrigin } from "./writing/messages.js";
export { remember } from "./writing/remember.js";
export { analyseMessages, writeEvents } from "./writing/write.js";

// Learning from what users say.

export {
  extractStatements,
  hasStatements,
  type UserStatement,
} from "./statements/extract-statements.js";
export { replacesStatement } from "./statements/compare-statements.js";
export {
  buildLearnerCaller,
  catchRefusal,
  type HeardMessage,
  type HeardResult,
  type HeardStatement,
  learnFromMessage,
  rememberHeard,
} from "./statements/learn-from-message.js";
export { hasSensitiveTopic } from "./statements/sensitive-topics.js";

// Facts that a model has extracted from a message.

export {
  checkFact,
  type ExtractedFact,
  findComparableMemories,
  storeFacts,
} from "./quoting/extracted-facts.js";

// Reading, with a context from `Memory`.

export { listCurrentMemories } from "./briefing/current-memories.js";
export { loadMemories, type StoredMemory } from "./model/records.js";
export type { PersonMention } from "./people/mentions.js";
export { filterCitedByMemories } from "./reading/cited.js";
export { listItems } from "./reading/list.js";
export { readItemsById } from "./reading/read-hits.js";
export { listWaitingMemories } from "./reviewing/waiting.js";
export { findMemoriesByMetadata } from "./writing/learned.js";

// Records of what coding agents did.

export { type HookedWork, noteHookedWork } from "./work/save-notes.js";

// Messages in the journal, and recorded conversations and runs.

export { readMidTurnSpeech, readTail } from "./importing/formats/claude-code-transcript.js";
export { runsFormat } from "./importing/formats/runs.js";
export { type RecordedEntry, parseRecordedRun } from "./importing/read-recording.js";
export { deriveTurnMessageId } from "./writing/messages.js";
export { MESSAGE_TYPES, readEventMessage, findMessageRole } from "./model/messages.js";

// Adding an import format.

export { defineEventFormat } from "./importing/event-format.js";
export { isHiddenName } from "./importing/find-files.js";
export { ForeignId, type JsonRecord, type RecordFormat } from "./importing/format.js";
export { readJsonRecords } from "./importing/read-json-records.js";

// Exporting and redacting.

export { waitForImports } from "./importing/import-lease.js";
export type { ErasureHost } from "./redacting/erase.js";
export { exportItems } from "./redacting/export-items.js";
export { type RedactionTask, resumeRedaction } from "./redacting/carry-out.js";
export {
  planRedaction,
  type RedactionOptions,
  type RedactionRequest,
  redactRecords,
} from "./redacting/redact.js";
export type { RedactionResult } from "./redacting/report.js";
export { hasSelection, RecordSelection } from "./redacting/selection.js";

// Syncing with other laptops.

export { recordReach, type SyncRedactor } from "./syncing/apply-erasures.js";
export { isSynced } from "./syncing/convert-events.js";
export { StayReason } from "./syncing/read-store.js";
export { SharedEntry } from "./syncing/shared-record.js";
export { type SyncOutcome, syncRecords } from "./syncing/sync-records.js";
export { syncPart } from "./syncing/tables.js";

// Upkeep, for a host to schedule.

export { fillVectors } from "./embedding/fill-vectors.js";
export { reindexMemory } from "./indexing/reindex.js";
export { proposeConsolidations } from "./upkeep/consolidate.js";
export { expireMemories } from "./upkeep/expire.js";
export { SYSTEM_CALLER } from "./upkeep/system-caller.js";

// Daily and weekly reports.

export { reportOperations } from "./reports/operations.js";
export { ReportKind, reportEvents } from "./reports/report.js";
export { writeReports } from "./reports/write-reports.js";

// Sentences and excerpts.

export {
  clipText,
  measureCoverage,
  splitSentences,
} from "./text/sentences.js";
export { listShownIds, toShownFolder } from "./briefing/glancing/shown.js";
