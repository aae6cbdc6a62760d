import type { EventType, Page, Scope } from "@keelson/core-contracts";
import { type Clock, createIds, type Ids } from "@keelson/core-contracts/internal";
import type { Database, Reader, Transaction } from "@keelson/database";
import { projectsIn, type StorePart } from "@keelson/database/internal";
import { type Aged, aged, expire, typesStored } from "./archive/ageing.js";
import { archive, restore, segments } from "./archive/archive.js";
import { verify } from "./chain/verify.js";
import type { EventDraft, JournalEvent } from "./event.js";
import { journalFault } from "./faults.js";
import { alignEpoch } from "./following/commit-order.js";
import { feed } from "./following/feed.js";
import { catchUp, type Follower, type Projection, rebuild } from "./following/follower.js";
import type { ArtifactHolds } from "./ports.js";
import {
  type EventQuery,
  find,
  query,
  queryPlaced,
  readStream,
  replay,
  stored,
} from "./reading/query.js";
import { dump, load, migrations } from "./storage/tables.js";
import { type AppendOptions, append } from "./writing/append.js";
import { erase } from "./writing/erase.js";
import { OWN_EVENTS } from "./writing/erasure-events.js";
import type { Appended } from "./writing/plan-append.js";
import { strike } from "./writing/strike.js";

export interface JournalDeps {
  /** The types that may be appended. */
  readonly events: readonly EventType[];
  readonly now?: Clock;
  readonly ids?: Ids;
  readonly holds?: ArtifactHolds;
}

export interface Journal {
  readonly part: Required<Pick<StorePart, "verify">> & StorePart;
  /** Every declared type, the journal's own included. */
  readonly events: readonly EventType[];
  /** Appends the whole batch or none of it, and answers in the batch's order. */
  append(
    tx: Transaction,
    drafts: readonly EventDraft[],
    options?: AppendOptions,
  ): Promise<Appended[]>;
  query(reader: Reader, scope: Scope, query: EventQuery): Promise<Page<JournalEvent>>;
  find(reader: Reader, scope: Scope, ids: readonly string[]): Promise<Map<string, JournalEvent>>;
  readonly queryPlaced: typeof queryPlaced;
  projects(reader: Reader, scope: Scope): Promise<string[]>;
  readonly feed: typeof feed;
  readonly stored: typeof stored;
  readonly readStream: typeof readStream;
  replay(reader: Reader, types: readonly string[]): AsyncIterable<JournalEvent>;
  catchUp(
    database: Database,
    follower: Follower | Projection,
    signal?: AbortSignal,
  ): Promise<number>;
  rebuild(database: Database, projection: Projection, signal?: AbortSignal): Promise<number>;
  /** An archived payload is read like any other, only more slowly. */
  readonly retention: {
    readonly typesStored: typeof typesStored;
    readonly aged: typeof aged;
    /** Returns the ids of the events whose payloads it erased. */
    expire(tx: Transaction, events: readonly Aged[], actor: string): Promise<string[]>;
    archive(tx: Transaction, project: string, ids: readonly string[]): Promise<number>;
    readonly restore: typeof restore;
    readonly segments: typeof segments;
  };
}

export function createJournal(given: JournalDeps): Journal {
  const { now = Date.now, ids = createIds(now), holds } = given;
  const deps = { now, ids, holds };
  const events = [...OWN_EVENTS, ...given.events];

  const declared = new Set(events);
  const nameOf = ({ type, version }: EventType) => `${type} version ${version}`;
  const names = [...declared].map(nameOf);
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated) {
    throw journalFault("event_type_repeated", `${repeated} is declared twice. Rename one.`);
  }

  return {
    events,
    part: {
      name: "events",
      migrations,
      prepare: alignEpoch,
      erase: (tx, erasure) => erase(deps, tx, erasure),
      strike: (tx, request) => strike(deps, events, tx, request),
      dump,
      load,
      verify,
    },

    async append(tx, drafts, options) {
      const stray = drafts.find(({ type }) => !declared.has(type.family ?? type));
      if (!stray) return append(deps, tx, drafts, options);
      const message = `${nameOf(stray.type)} is not declared. Add it to the journal's events.`;
      throw journalFault("event_type_undeclared", message);
    },

    query,
    projects: (reader, scope) => projectsIn(reader, "events", scope),
    queryPlaced,
    feed,
    find,
    stored,
    readStream,
    replay,
    catchUp,
    rebuild,
    retention: {
      typesStored,
      aged,
      restore,
      segments,
      expire: (...given) => expire(deps, ...given),
      archive: (...given) => archive(deps, ...given),
    },
  };
}
