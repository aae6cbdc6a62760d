export type { ImportContext, JsonLine, RecordFormat } from "./importing/format.js";
export type { EventFormat } from "./importing/import-records.js";
export { ChatRole, ForeignId } from "./importing/transcript.js";
export { createMemory, type Memory, type MemoryOptions } from "./memory.js";
export { memoryEvents } from "./model/events.js";
export { memoryKinds } from "./model/kinds.js";
export { AssistantMessage, RuntimeMessage, UserMessage } from "./model/messages.js";
export { memoryOperations } from "./operations.js";
export { RecallResult } from "./recalling/result.js";
