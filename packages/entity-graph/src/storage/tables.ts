import { Id, Name, Origin, Profile } from "@keelson/core-contracts";
import { definePortableTables, type Migration } from "@keelson/database";
import { z } from "zod";

const KeyRow = z.strictObject({
  id: Id,
  /** SHA-256 of the key, which is random enough to need no salt. The key itself is never stored. */
  hash: Id,
  /** The hash before the last rotation. The old secret works until `previous_until`. */
  previous_hash: Id.nullable(),
  previous_until: z.int().nullable(),
  entity_id: Id,
  profile: Profile,
  grant_json: z.string(),
  /** Null for a key that is on whichever channel it is presented to. */
  channel: Id.nullable(),
  /** Null if the key's creator named no origin. */
  user_origin: Origin.nullable(),
  system_origin: Origin.nullable(),
  requires_end_user: z.literal([0, 1]).default(0),
  uses_memory: z.literal([0, 1]).default(0),
  created_at: z.int(),
  revoked_at: z.int().nullable(),
});
export type KeyRow = z.infer<typeof KeyRow>;

/** An index of the active entities' identifiers. */
const IdentifierRow = z.strictObject({ channel: Id, identifier: Name, entity_id: Id });

/** An index of the names and aliases that entities are found by. A folded name can outgrow a key, so it is hashed. */
const NameRow = z.strictObject({ name_hash: Id, entity_id: Id });

export interface ActivityRow {
  entity_id: string;
  facet: "interaction" | "channel" | "language" | "project";
  value: string;
  count: number;
  last_at: number;
}

export interface Tables {
  entity_keys: KeyRow;
  entity_identifiers: z.infer<typeof IdentifierRow>;
  entity_names: z.infer<typeof NameRow>;
  entity_activity: ActivityRow;
  entity_revision: { id: 1; revision: string };
}

export const migrations: readonly Migration[] = [
  {
    name: "create the entity graph",
    statements: ({ types: { key, integer } }) => [
      `create table entity_keys (
        id ${key} not null primary key,
        hash ${key} not null unique,
        previous_hash ${key} unique,
        previous_until ${integer},
        entity_id ${key} not null,
        profile ${key} not null,
        grant_json text not null,
        channel ${key},
        user_origin ${key},
        system_origin ${key},
        created_at ${integer} not null,
        revoked_at ${integer})`,
      `create table entity_identifiers (
        channel ${key} not null,
        identifier ${key} not null,
        entity_id ${key} not null,
        primary key (channel, identifier))`,
      "create index entity_identifiers_by_entity on entity_identifiers (entity_id)",
      `create table entity_names (
        name_hash ${key} not null,
        entity_id ${key} not null,
        primary key (name_hash, entity_id))`,
      "create index entity_names_by_entity on entity_names (entity_id)",
      `create table entity_activity (
        entity_id ${key} not null,
        facet ${key} not null,
        value ${key} not null,
        count ${integer} not null,
        last_at ${integer} not null,
        primary key (entity_id, facet, value))`,
      `create table entity_revision (id ${integer} not null primary key, revision ${key} not null)`,
    ],
  },
  {
    name: "let a key require an end user",
    statements: ({ types: { integer } }) => [
      `alter table entity_keys add column requires_end_user ${integer} not null default 0`,
    ],
  },
  {
    name: "let a key's chats use memory",
    statements: ({ types: { integer } }) => [
      `alter table entity_keys add column uses_memory ${integer} not null default 0`,
    ],
  },
];

/** Activity is not exported, because it is rebuilt from the journal. */
export const { dump, load } = definePortableTables({
  entity_keys: { row: KeyRow, orderBy: ["id"] },
  entity_identifiers: { row: IdentifierRow, orderBy: ["channel", "identifier"] },
  entity_names: { row: NameRow, orderBy: ["name_hash", "entity_id"] },
});
