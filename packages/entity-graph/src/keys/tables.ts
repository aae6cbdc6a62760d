import { Id, Origin, Profile } from "@keelson/core-contracts";
import { inSlices, portableTables, type StorePart } from "@keelson/database";
import { z } from "zod";

const KeyRow = z.strictObject({
  id: Id,
  /** SHA-256 of the key, which is random enough to need no salt. The key itself is never stored. */
  hash: Id,
  entity_id: Id,
  profile: Profile,
  grant_json: z.string(),
  user_origin: Origin,
  system_origin: Origin,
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
          entity_id ${key} not null,
          profile ${key} not null,
          grant_json text not null,
          user_origin ${key} not null,
          system_origin ${key} not null,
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
