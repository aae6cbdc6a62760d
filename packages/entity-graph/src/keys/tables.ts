import { Id, Origin, Profile } from "@keelson/core-contracts";
import { inSlices, portableTables, type StorePart } from "@keelson/database";
import { z } from "zod";

const KeyRow = z.strictObject({
  id: Id,
  /** SHA-256 of the key, which is random enough to need no salt. The key itself is never stored. */
  hash: Id,
  /** What it was before it was last rotated, and until when that works too. */
  previous_hash: Id.nullable(),
  previous_until: z.int().nullable(),
  entity_id: Id,
  profile: Profile,
  grant_json: z.string(),
  /** Null where its maker did not say. */
  user_origin: Origin.nullable(),
  system_origin: Origin.nullable(),
  created_at: z.int(),
  revoked_at: z.int().nullable(),
});
export type KeyRow = z.infer<typeof KeyRow>;

export interface Tables {
  entity_keys: KeyRow;
}

export const part: StorePart = {
  name: "keys",
  migrations: [
    {
      name: "create keys",
      statements: ({ types: { key, integer } }) => [
        `create table entity_keys (
          id ${key} not null primary key,
          hash ${key} not null unique,
          previous_hash ${key} unique,
          previous_until ${integer},
          entity_id ${key} not null,
          profile ${key} not null,
          grant_json text not null,
          user_origin ${key},
          system_origin ${key},
          created_at ${integer} not null,
          revoked_at ${integer})`,
      ],
    },
  ],

  async erase(tx, { ids }) {
    const erased = await inSlices(ids, (slice) =>
      tx.tables<Tables>().deleteFrom("entity_keys").where("entity_id", "in", slice).returning("id"),
    );
    return erased.map(({ id }) => id);
  },

  ...portableTables({ entity_keys: { row: KeyRow, orderBy: ["id"] } }),
};
