export type { Answer } from "./asking/ask-context.js";
export type { Citation, Claim } from "./evidence/evidence.js";
export { type EmbeddedHistory, openHistory } from "./open-history.js";
export type { ShownEvent } from "./reporting/cloud-event.js";
