// For Keelson's other packages. What is not in the index may change in any release.

export { Manifest } from "./apps/manifest.js";
export { createSchemas, EventSchema } from "./apps/schemas.js";
export type { AskPorts } from "./asking/ask.js";
export type { Limits } from "./asking/asking.js";
export type { HistoryDeps } from "./deps.js";
export { historyEvents } from "./events.js";
export * from "./index.js";
export { historyPart, reindexHistory } from "./indexing/history-index.js";
export { historyOperations } from "./operations/history-operations.js";
export type { HistoryServices } from "./operations/operation.js";
export { dataIn } from "./reporting/data-in.js";
export { applyRetention, type Retention } from "./retention/apply.js";
export { RetentionRule } from "./retention/rules.js";
export { filedUnder } from "./searching/filed-under.js";
