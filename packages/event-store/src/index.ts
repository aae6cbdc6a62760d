export type { Aged } from "./archive/ageing.js";
export {
  draft,
  type Envelope,
  type EventDraft,
  eventIdOf,
  type JournalEvent,
  payloadOf,
} from "./event.js";
export { conflictingEventId } from "./faults.js";
export type { Follower, Projection } from "./following/follower.js";
export { createJournal, type Journal, type JournalDeps } from "./journal.js";
export type { ArtifactHolds } from "./ports.js";
export type { EventQuery, Placed } from "./reading/query.js";
export type { AppendOptions } from "./writing/append.js";
export { erasuresOf } from "./writing/erasure-events.js";
export type { Appended } from "./writing/plan-append.js";
