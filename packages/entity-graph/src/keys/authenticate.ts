import { bodyOf } from "@keelson/artifact-store";
import {
  type Caller,
  FULL_GRANT,
  Grant,
  intersectGrants,
  type Origin,
  sha256,
} from "@keelson/core-contracts";
import { compiledOnce } from "@keelson/database";
import type { EntityGraphDeps } from "../deps.js";
import { Entity } from "../entities/entity.js";
import { entityFault } from "../faults.js";
import type { KeyRow, Tables } from "./tables.js";

const selectKey = compiledOnce((reader, hash: string, now: number) =>
  reader
    .tables<Tables>()
    .selectFrom("entity_keys")
    .selectAll()
    .where(({ or, and, eb }) =>
      or([
        eb("hash", "=", hash),
        and([eb("previous_hash", "=", hash), eb("previous_until", ">", now)]),
      ]),
    )
    .where("revoked_at", "is", null),
);

/** Nothing is cached, so revoking a key or changing its entity takes effect at once, everywhere. */
export async function authenticate(deps: EntityGraphDeps, key: string): Promise<Caller> {
  const [row] = await selectKey(deps.database, sha256(String(key)), deps.now());
  const holder = row && (await holderOf(deps, row));
  if (!row || !holder) {
    const message = "The key is unknown or revoked. Make one with: keelson key create NAME";
    throw entityFault("key_invalid", message);
  }

  const originsOr = (usual: Origin) => ({
    user: row.user_origin ?? usual,
    system: row.system_origin ?? usual,
  });
  return {
    entityId: row.entity_id,
    kind: holder.kind,
    trust: holder.trust,
    keyId: row.id,
    grant: holder.grant,
    speaksAs: originsOr(holder.kind === "person" ? "user" : "agent"),
    chatsAs: originsOr("user"),
  };
}

/** The key's entity as it is now, with its grant narrowed to what the key also allows. */
export async function holderOf({ database, artifacts }: EntityGraphDeps, row: KeyRow) {
  const entity = bodyOf(Entity, await artifacts.get(database, FULL_GRANT, row.entity_id));
  if (!entity) return undefined;
  return {
    ...entity,
    grant: intersectGrants(entity.grant, Grant.parse(JSON.parse(row.grant_json))),
  };
}
