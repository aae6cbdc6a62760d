export { draft, type Envelope, type EventDraft, type JournalEvent, payloadOf } from "./event.js";
export type { Follower, Projection } from "./following/follower.js";
export { createJournal, type Journal, type JournalDeps } from "./journal.js";
export type { EventQuery } from "./reading/query.js";
export { find, replay } from "./reading/query.js";
export type { AppendOptions } from "./writing/append.js";
export type { Appended } from "./writing/plan-append.js";
