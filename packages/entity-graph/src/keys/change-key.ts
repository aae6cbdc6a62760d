import { findGrantExcess, sha256, weakestOrigin } from "@keelson/core-contracts";
import { parseKeyGrant } from "../callers/resolve-caller.js";
import type { GraphWriter } from "../deps.js";
import { KeyRevoked, KeyRotated } from "../events.js";
import { entityFault } from "../faults.js";
import type { KeyRow, Tables } from "../storage/tables.js";
import { generateSecret, recordKeyEvent } from "./create-key.js";

/** Revoking a revoked key changes nothing. */
export async function revokeKey(to: GraphWriter, id: string) {
  const key = await requireKey(to, id);
  if (key.revoked_at !== null) return;
  await updateKey(to, id, { revoked_at: to.now() });
  await recordKeyEvent(to, key.entity_id, KeyRevoked, { keyId: id });
}

/** Revokes all of an entity's keys, and returns the ids of those that were not revoked already. */
export async function revokeEntityKeys(to: GraphWriter, entityId: string): Promise<string[]> {
  const keys = await selectKeys(to)
    .where("entity_id", "=", entityId)
    .where("revoked_at", "is", null)
    .execute();
  for (const { id } of keys) await revokeKey(to, id);
  return keys.map(({ id }) => id);
}

/** The key keeps its id, and with that its runs, holds and usage. */
export async function rotateKey(to: GraphWriter, id: string, graceMinutes: number) {
  const { caller, now } = to;
  const row = await requireKey(to, id);
  if (row.revoked_at !== null)
    throw entityFault(
      "key_revoked",
      "That key is revoked. Make another with: keelson key create NAME",
    );
  // Whoever rotates a key learns its new secret, so the key may not allow more than the caller has.
  const speaksAbove = (["user", "system"] as const).some((role) => {
    const origin = row[`${role}_origin`] ?? "user";
    return weakestOrigin(origin, caller.speaksAs[role]) !== origin;
  });
  if (speaksAbove || findGrantExcess(parseKeyGrant(row), caller.grant)) {
    throw entityFault(
      "grant_exceeded",
      "That key can do more than your own. Rotate it with the keelson command.",
    );
  }

  const key = generateSecret();
  const previous_until = graceMinutes > 0 ? now() + graceMinutes * 60_000 : null;
  await updateKey(to, id, { hash: sha256(key), previous_hash: row.hash, previous_until });
  await recordKeyEvent(to, row.entity_id, KeyRotated, { keyId: id, graceMinutes });
  return { key, id };
}

const selectKeys = ({ tx }: GraphWriter) =>
  tx.tables<Tables>().selectFrom("entity_keys").selectAll();

async function requireKey(to: GraphWriter, id: string): Promise<KeyRow> {
  const key = await selectKeys(to).where("id", "=", id).executeTakeFirst();
  if (key) return key;
  // The id is not repeated: people paste the key itself here.
  throw entityFault("key_not_found", "No key has that id. See: keelson key list");
}

const updateKey = ({ tx }: GraphWriter, id: string, changes: Partial<KeyRow>) =>
  tx.tables<Tables>().updateTable("entity_keys").set(changes).where("id", "=", id).execute();
