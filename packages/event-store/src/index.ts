// The journal.
export { createJournal, type Journal, type JournalDeps } from "./journal.js";

// Appending events.
export { deriveEventId, draft, type Envelope, type EventDraft } from "./event.js";
export { getConflictingEventId } from "./faults.js";
export type { AppendOptions } from "./writing/append.js";
export type { Appended } from "./writing/plan-append.js";
export { type SealedDraft, sealDraft } from "./writing/prepare-event.js";

// Reading and following events.
export { type JournalEvent, payloadOf } from "./event.js";
export type { Follower, Projection } from "./following/follower.js";
export type { EventQuery, EventWithCursor } from "./reading/query.js";

// Retention and erasure.
export type { AgedEvent } from "./archive/retention.js";
export type { EventKey, ScanOptions, ScanRange } from "./reading/scan.js";
export { draftErasureNotice } from "./spool/erasure-notices.js";
export { deriveErasureStream } from "./writing/erasure-events.js";

// Writing without waiting for other writers.
export type { Batch } from "./spool/batch.js";
export { discardBatches } from "./spool/discard-batches.js";
export { openReservations, type Reservations } from "./spool/reservations.js";
export {
  createSpool,
  readOrElse,
  resolveSpool,
  type Spool,
  type SpoolDeps,
} from "./spool/spool.js";
export { toSpoolFolder } from "./spool/spool-folder.js";
