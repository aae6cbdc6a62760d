import { Id, Name, Origin, parseJsonObject, Sensitivity, sha256 } from "@keelson/core-contracts";
import { definePortableTables, type Migration, type Reader } from "@keelson/database";
import type { Generated } from "kysely";
import { z } from "zod";
import { type FilingColumns, toFilingColumns, UNFILED } from "./filing-columns.js";
import { readContent, toPayloadColumns } from "./payload-columns.js";

const ChainRow = z.strictObject({
  id: Id,
  project: Name,
  stream: Id,
  version: z.int(),
  type: Id,
  type_version: z.int(),
  time: z.int(),
  recorded_at: z.int(),
  actor: Id,
  origin: Origin,
  sensitivity: Sensitivity,
  correlation_id: Id,
  cause_id: Id.nullable(),
  artifacts: z.string().nullable(),
  digest: Id,
  previous_hash: Id.nullable(),
  hash: Id,
});
export type ChainRow = z.infer<typeof ChainRow>;

/** A row has either the content itself, or the id of the archive segment that holds the content. */
const PayloadRow = z.strictObject({
  event_id: Id,
  salt: Id.nullable(),
  fingerprint: Id.nullable(),
  body: z.string().nullable(),
  segment: Id.nullable(),
});
const SegmentRow = z.strictObject({
  id: Id,
  project: Name,
  since: z.int(),
  until: z.int(),
  events: z.int(),
  packed: z.string(),
});
const HeadRow = z.strictObject({
  stream: Id,
  project: Name,
  version: z.int(),
  hash: Id.nullable(),
});
const FollowerRow = z.strictObject({ name: Id, version: z.int(), event_id: Id.nullable() });

export interface Tables {
  events: ChainRow & { seq: Generated<number>; commit_order: number };
  event_payloads: z.infer<typeof PayloadRow> & FilingColumns & { compressed: Uint8Array | null };
  event_segments: z.infer<typeof SegmentRow>;
  /** Each stream's last event. Appends lock this row, and `verify` uses it to detect a stream that was cut short. */
  event_streams: z.infer<typeof HeadRow> & { commit_order: Generated<number> };
  event_followers: z.infer<typeof FollowerRow>;
  event_epoch: { base: number };
}

const portable = definePortableTables({
  event_streams: { row: HeadRow, orderBy: ["stream"] },
  events: { row: ChainRow, orderBy: ["commit_order", "seq"] },
  event_payloads: {
    row: PayloadRow,
    orderBy: ["event_id"],
    // An export has each payload as text, with its fingerprint.
    toExported: (row: Tables["event_payloads"]) => ({
      ...row,
      ...readContent({ id: row.event_id, ...row }),
    }),
    toStored({ salt, fingerprint, body, ...rest }: z.infer<typeof PayloadRow>) {
      // A row that does not add up is stored as it is, for `verify` to find.
      const isSound = salt !== null && body !== null && fingerprint === sha256(body);
      return {
        ...rest,
        ...(isSound ? toFilingColumns(parseJsonObject(body)) : UNFILED),
        ...(isSound
          ? toPayloadColumns({ salt, body })
          : { salt, fingerprint, body, compressed: null }),
      };
    },
  },
  event_segments: { row: SegmentRow, orderBy: ["id"] },
  event_followers: { row: FollowerRow, orderBy: ["name"] },
});

export const { load } = portable;

/** A projection's state is not exported, so its position is left out too, and it is rebuilt after a load. */
export async function* dump(reader: Reader) {
  for await (const found of portable.dump(reader)) {
    if (found.table !== "event_followers" || found.row.version === 0) yield found;
  }
}

export const migrations: Migration[] = [
  {
    name: "create the journal",
    statements: ({ types: { key, integer, serial } }) => [
      `create table events (
        seq ${serial},
        commit_order ${integer} not null default 0,
        id ${key} not null unique,
        project ${key} not null,
        stream ${key} not null,
        version ${integer} not null,
        type ${key} not null,
        type_version ${integer} not null,
        time ${integer} not null,
        recorded_at ${integer} not null,
        actor ${key} not null,
        origin ${key} not null,
        sensitivity ${key} not null,
        correlation_id ${key} not null,
        cause_id ${key},
        artifacts text,
        digest ${key} not null,
        previous_hash ${key},
        hash ${key} not null,
        unique (stream, version))`,
      "create index events_in_commit_order on events (commit_order, seq)",
      "create index events_by_time on events (project, time, seq)",
      "create index events_by_type on events (project, type, time, seq)",
      "create index events_by_correlation on events (correlation_id, time, seq)",
      "create index events_by_cause on events (cause_id) where cause_id is not null",
      "create index events_by_digest on events (digest)",
      `create table event_payloads (
        event_id ${key} not null primary key,
        salt ${key},
        fingerprint ${key},
        body text,
        segment ${key})`,
      `create table event_segments (
        id ${key} not null primary key,
        project ${key} not null,
        since ${integer} not null,
        until ${integer} not null,
        events ${integer} not null,
        packed text not null)`,
      `create table event_streams (
        stream ${key} not null primary key,
        project ${key} not null,
        version ${integer} not null,
        hash ${key},
        commit_order ${integer} not null default 0)`,
      `create table event_followers (
        name ${key} not null primary key,
        version ${integer} not null,
        event_id ${key})`,
      `create table event_epoch (base ${integer} not null)`,
      "insert into event_epoch (base) values (0)",
    ],
  },
  {
    name: "compress payloads, and index digests by their start",
    statements: ({ types: { bytes } }) => [
      `alter table event_payloads add column compressed ${bytes}`,
      "drop index events_by_digest",
      "create index events_by_digest on events (substr(digest, 1, 8))",
    ],
  },
  {
    name: "file payloads by end user and conversation",
    statements: ({ types: { integer } }) => [
      ...["end_user", "conversation"].flatMap((column) => [
        `alter table event_payloads add column ${column} ${integer}`,
        `create index event_payloads_by_${column} on event_payloads (${column}) where ${column} is not null`,
      ]),
      `alter table event_payloads add column is_filed ${integer}`,
      "create index event_payloads_unfiled on event_payloads (event_id) where is_filed is null",
    ],
  },
];
