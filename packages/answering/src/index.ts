import { reportOperations } from "./operations/report-operations.js";
import { retentionOperations } from "./operations/retention-operations.js";
import { searchOperations } from "./operations/search-operations.js";

export { Manifest } from "./apps/manifest.js";
export { createSchemas, EventSchema } from "./apps/schemas.js";
export type { AskPorts } from "./asking/ask.js";
export type { Limits } from "./asking/asking.js";
export type { HistoryDeps } from "./deps.js";
export { historyEvents } from "./events.js";
export { historyPart, reindexHistory } from "./indexing/history-index.js";
export type { HistoryServices } from "./operations/operation.js";
export { dataIn } from "./reporting/data-in.js";
export { applyRetention, type Retention } from "./retention/apply.js";
export { RetentionRule } from "./retention/rules.js";
export { filedUnder } from "./searching/filed-under.js";

export const historyOperations = {
  ...searchOperations,
  ...reportOperations,
  ...retentionOperations,
};
