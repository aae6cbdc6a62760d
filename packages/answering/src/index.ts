// Events and `ask` on a database of their own.

export type { Answer } from "./asking/ask-context.js";
export type { Citation, Claim } from "./evidence/evidence.js";
export { type EmbeddedHistory, openHistory } from "./open-history.js";
export type { ShownEvent } from "./reporting/cloud-event.js";

// What apps send.

export { AppManifest } from "./apps/manifest.js";
export { parseEventData } from "./reporting/parse-event-data.js";

// Adding events to a host's own stores.

export { createSchemaRegistry, EventSchema } from "./apps/schemas.js";
export type { HistoryDeps } from "./deps.js";
export { historyEvents } from "./events.js";
export { createHistoryPart, reindexHistory } from "./indexing/history-index.js";

// Serving the operations from a host.

export type { AskPorts } from "./asking/ask.js";
export type { AskLimits } from "./asking/ask-context.js";
export { historyOperations } from "./operations/history-operations.js";
export type { HistoryServices } from "./operations/operation.js";

// Retention and redaction.

export { applyRetention, type RetentionPolicy } from "./retention/apply.js";
export { RetentionRule } from "./retention/rules.js";
