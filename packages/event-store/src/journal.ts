import {
  type Clock,
  collectDeclarations,
  createIds,
  type EventType,
  type IdGenerator,
  type Page,
  type Scope,
} from "@keelson/core-contracts";
import {
  type Database,
  listProjectsInScope,
  type Reader,
  type StorePart,
  type Transaction,
} from "@keelson/database";
import { archivePayloads, listSegments, restoreSegment } from "./archive/archive.js";
import {
  type AgedEvent,
  expirePayloads,
  listStoredTypes,
  readAgedEvents,
} from "./archive/retention.js";
import { verify } from "./chain/verify.js";
import type { EventDraft, JournalEvent } from "./event.js";
import { journalFault } from "./faults.js";
import { findEventType } from "./find-event-type.js";
import { alignEpoch } from "./following/commit-order.js";
import { readFeed } from "./following/feed.js";
import { catchUp, type Follower, type Projection, rebuild } from "./following/follower.js";
import type { ArtifactHolds } from "./ports.js";
import {
  type EventQuery,
  findEvents,
  findStoredIds,
  queryEvents,
  queryEventsWithCursors,
  readStream,
  replayEvents,
} from "./reading/query.js";
import { listStreamTails, readPosition, scanRange } from "./reading/scan.js";
import { dump, load, migrations } from "./storage/tables.js";
import { type AppendOptions, appendEvents } from "./writing/append.js";
import { checkEvents } from "./writing/check-events.js";
import { erasePayloads } from "./writing/erase.js";
import { OWN_EVENTS } from "./writing/erasure-events.js";
import type { Appended } from "./writing/plan-append.js";
import { redactText } from "./writing/redact-text.js";

/** What `createJournal` takes. */
export interface JournalDeps {
  /** The types that may be appended. */
  readonly events: readonly EventType[];
  readonly now?: Clock;
  readonly ids?: IdGenerator;
  /** Usually the artifact store. It keeps the artifacts that events name from being collected. */
  readonly holds?: ArtifactHolds;
}

/** An append-only log of events, hash-chained by stream. Writes take a transaction, and most reads take a scope. */
export interface Journal {
  /** Pass this to `migrate`. It also erases, exports and verifies the journal. */
  readonly part: Required<Pick<StorePart, "verify">> & StorePart;
  /** Every declared type, the journal's own included. */
  readonly events: readonly EventType[];
  /** Finds the declared type that an event was appended as. */
  findType(event: JournalEvent): EventType | undefined;
  /** Appends the whole batch or none of it, and answers in the batch's order. */
  append(
    tx: Transaction,
    drafts: readonly EventDraft[],
    options?: AppendOptions,
  ): Promise<Appended[]>;
  /**
   * Throws if a draft is invalid, or conflicts with a stored event or another draft, as `append` would.
   * It writes nothing, and returns the events that are stored already, whatever their scope.
   */
  check(reader: Reader, drafts: readonly EventDraft[]): Promise<Map<string, JournalEvent>>;
  /** Reads a page of events by time or, for one `stream`, in the order of its chain. */
  query(reader: Reader, scope: Scope, query: EventQuery): Promise<Page<JournalEvent>>;
  /** Reads the events with these ids that exist and are in scope. */
  find(reader: Reader, scope: Scope, ids: readonly string[]): Promise<Map<string, JournalEvent>>;
  /** Like `query`, with a cursor for each event. */
  readonly queryPlaced: typeof queryEventsWithCursors;
  /** Lists the projects in which the scope admits an event. */
  projects(reader: Reader, scope: Scope): Promise<string[]>;
  /** Polls a project for the events that were committed after a cursor. */
  readonly feed: typeof readFeed;
  /** Returns the ids, among these, that belong to a stored event, even an erased one. */
  readonly stored: typeof findStoredIds;
  /** Reads one stream in order, or a range of its versions. */
  readonly readStream: typeof readStream;
  /** Reads every event of these types or families, in commit order, whatever its project. */
  replay(reader: Reader, types: readonly string[]): AsyncIterable<JournalEvent>;
  /**
   * For erasure, whatever the scope: reads a range of unerased events in short statements, gives the
   * position from which a later scan reads what is new, and lists the late events of long streams.
   */
  readonly scan: typeof scanRange;
  readonly position: typeof readPosition;
  readonly listTails: typeof listStreamTails;
  /** Passes a follower every committed event that it has not seen, and returns how many it handled. */
  catchUp(
    database: Database,
    follower: Follower | Projection,
    signal?: AbortSignal,
  ): Promise<number>;
  /** Resets a projection, and passes it every event again. */
  rebuild(database: Database, projection: Projection, signal?: AbortSignal): Promise<number>;
  /** Archives or erases old payloads. An archived payload is read like any other, only more slowly. */
  readonly retention: {
    readonly typesStored: typeof listStoredTypes;
    readonly aged: typeof readAgedEvents;
    /** Returns the ids of the events whose payloads it erased. */
    expire(tx: Transaction, events: readonly AgedEvent[], actor: string): Promise<string[]>;
    archive(tx: Transaction, project: string, ids: readonly string[]): Promise<number>;
    readonly restore: typeof restoreSegment;
    readonly segments: typeof listSegments;
  };
}

/** Creates a journal that accepts the given event types. Migrate its `part` before using it. */
export function createJournal(given: JournalDeps): Journal {
  const { now = Date.now, ids = createIds(now), holds } = given;
  const deps = { now, ids, holds };
  const formatType = ({ type, version }: EventType) => `${type} version ${version}`;
  const { all: events, has: isDeclared } = collectDeclarations<EventType>(
    [...OWN_EVENTS, ...given.events],
    formatType,
    ({ payload }) => [payload],
    (message) => journalFault("event_type_repeated", message),
  );

  return {
    events,
    findType: (event) => findEventType(events, event),
    part: {
      name: "events",
      migrations,
      prepare: alignEpoch,
      erase: (tx, erasure) => erasePayloads(deps, tx, erasure),
      redactText: (tx, request) => redactText(deps, events, tx, request),
      dump,
      load,
      verify,
    },

    async append(tx, drafts, options) {
      const stray = drafts.find(({ type }) => !isDeclared(type.family ?? type));
      if (!stray) return appendEvents(deps, tx, drafts, options);
      const message = `${formatType(stray.type)} is not declared. Add it to the journal's events.`;
      throw journalFault("event_type_undeclared", message);
    },

    check: (reader, drafts) => checkEvents(deps, reader, drafts),
    query: queryEvents,
    projects: (reader, scope) => listProjectsInScope(reader, "events", scope),
    queryPlaced: queryEventsWithCursors,
    feed: readFeed,
    find: findEvents,
    stored: findStoredIds,
    readStream,
    replay: replayEvents,
    scan: scanRange,
    position: readPosition,
    listTails: listStreamTails,
    catchUp,
    rebuild,
    retention: {
      typesStored: listStoredTypes,
      aged: readAgedEvents,
      restore: restoreSegment,
      segments: listSegments,
      expire: (...given) => expirePayloads(deps, ...given),
      archive: (...given) => archivePayloads(deps, ...given),
    },
  };
}
