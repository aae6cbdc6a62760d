// For Keelson's other packages. What is not in the index may change in any release.

export { standing } from "./briefing/standing.js";
export { lockProjects, type Reading, type Writing } from "./deps.js";
export { fillVectors } from "./embedding/fill-vectors.js";
export { eventFormat } from "./importing/event-format.js";
export { isHidden } from "./importing/find-files.js";
export { ForeignId, type JsonRecord, type RecordFormat } from "./importing/format.js";
export { recordsIn } from "./importing/records-in.js";
export * from "./index.js";
export { reindex } from "./indexing/reindex.js";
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
export { Receipt } from "./model/receipt.js";
export { loadMemories, type StoredMemory } from "./model/records.js";
export { memoryOperations } from "./operations/memory-operations.js";
export type { MemoryServices } from "./operations/operation.js";
export type { Mention } from "./people/mentions.js";
export { citedAmong } from "./reading/cited.js";
export { Item, RecallResult } from "./reading/item.js";
export { list } from "./reading/list.js";
export { itemsWithIds } from "./reading/read-hits.js";
export { exportItems } from "./redacting/export-items.js";
export { type Redacted, type Redaction, redact } from "./redacting/redact.js";
export { isChosen, Selection } from "./redacting/selection.js";
export { reportOperations } from "./reports/operations.js";
export { ReportKind, reportEvents } from "./reports/report.js";
export { writeReports } from "./reports/write-reports.js";
export { waitingMemories } from "./reviewing/waiting.js";
export { clean } from "./text/clean.js";
export { clip, coverage, sentencesOf } from "./text/sentences.js";
export { proposeConsolidations } from "./upkeep/consolidate.js";
export { expireMemories } from "./upkeep/expire.js";
export { KEEPER } from "./upkeep/keeper.js";
export { memoriesFiledUnder, rememberLearned, withdrawRun } from "./writing/learned.js";
export { originHeard } from "./writing/messages.js";
export { remember } from "./writing/remember.js";
export { writeEvents } from "./writing/write.js";
