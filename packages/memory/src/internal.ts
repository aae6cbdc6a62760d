// For Keelson's other packages. What is not in the index may change in any release.

export { listCurrentMemories as standing } from "./briefing/current-memories.js";
export { lockProjects, type ReadContext as Reading, type WriteContext as Writing } from "./deps.js";
export { fillVectors } from "./embedding/fill-vectors.js";
export { defineEventFormat as eventFormat } from "./importing/event-format.js";
export { isHiddenName as isHidden } from "./importing/find-files.js";
export { ForeignId, type JsonRecord, type RecordFormat } from "./importing/format.js";
export { readJsonRecords as recordsIn } from "./importing/read-json-records.js";
export * from "./index.js";
export { reindexMemory as reindex } from "./indexing/reindex.js";
export type { Witness } from "./knowing/witnesses.js";
export { createMemory, type Memory } from "./memory.js";
export { MemoryWritten, memoryEvents, SourceWritten } from "./model/events.js";
export { memoryKinds } from "./model/kinds.js";
export { AccessLabel, type MemoryType } from "./model/labels.js";
export {
  AssistantMessage,
  ChatRole,
  MESSAGE_TYPES,
  messageIn,
  RuntimeMessage,
  roleOfType,
  UserMessage,
} from "./model/messages.js";
export { WriteReceipt as Receipt } from "./model/receipt.js";
export { loadMemories, type StoredMemory } from "./model/records.js";
export { memoryOperations } from "./operations/memory-operations.js";
export type { MemoryServices } from "./operations/operation.js";
export type { PersonMention as Mention } from "./people/mentions.js";
export { filterCitedByMemories as citedAmong } from "./reading/cited.js";
export { Item, RecallResult } from "./reading/item.js";
export { listItems as list } from "./reading/list.js";
export { readItemsById as itemsWithIds } from "./reading/read-hits.js";
export { exportItems } from "./redacting/export-items.js";
export {
  type RedactionRequest as Redaction,
  type RedactionResult as Redacted,
  redactRecords as redact,
} from "./redacting/redact.js";
export { hasSelection as isChosen, RecordSelection as Selection } from "./redacting/selection.js";
export { reportOperations } from "./reports/operations.js";
export { ReportKind, reportEvents } from "./reports/report.js";
export { writeReports } from "./reports/write-reports.js";
export { listWaitingMemories as waitingMemories } from "./reviewing/waiting.js";
export { clean } from "./text/clean.js";
export {
  clipText as clip,
  measureCoverage as coverage,
  splitSentences as sentencesOf,
} from "./text/sentences.js";
export { proposeConsolidations } from "./upkeep/consolidate.js";
export { expireMemories } from "./upkeep/expire.js";
export { SYSTEM_CALLER as KEEPER } from "./upkeep/system-caller.js";
export {
  findMemoriesByMetadata as memoriesFiledUnder,
  rememberLearned,
  withdrawRun,
} from "./writing/learned.js";
export { resolveMessageOrigin as originHeard } from "./writing/messages.js";
export { remember } from "./writing/remember.js";
export { writeEvents } from "./writing/write.js";
