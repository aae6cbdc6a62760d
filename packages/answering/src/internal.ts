// For Keelson's other packages. What is not in the index may change in any release.

export { AppManifest as Manifest } from "./apps/manifest.js";
export { createSchemaRegistry as createSchemas, EventSchema } from "./apps/schemas.js";
export type { AskPorts } from "./asking/ask.js";
export type { AskLimits as Limits } from "./asking/ask-context.js";
export type { HistoryDeps } from "./deps.js";
export { historyEvents } from "./events.js";
export * from "./index.js";
export { createHistoryPart as historyPart, reindexHistory } from "./indexing/history-index.js";
export { historyOperations } from "./operations/history-operations.js";
export type { HistoryServices } from "./operations/operation.js";
export { parseEventData as dataIn } from "./reporting/parse-event-data.js";
export { applyRetention, type RetentionPolicy as Retention } from "./retention/apply.js";
export { RetentionRule } from "./retention/rules.js";
export { findReportedEventIds as filedUnder } from "./searching/find-event-ids.js";
