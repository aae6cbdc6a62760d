import { type Caller, weakestOrigin } from "@keelson/core-contracts";
import { excessOf, sha256 } from "@keelson/core-contracts/internal";
import { draft } from "@keelson/event-store";
import { grantOf } from "../callers/resolve.js";
import { filingBy, type Writing } from "../deps.js";
import { KeyRevoked, KeyRotated } from "../events.js";
import { entityFault } from "../faults.js";
import type { KeyRow, Tables } from "../storage/tables.js";
import { newSecret } from "./create-key.js";

/** Revoking a revoked key changes nothing. */
export async function revokeKey(to: Writing, id: string) {
  const key = await requireKey(to, id);
  if (key.revoked_at !== null) return;
  await change(to, id, { revoked_at: to.now() });
  await to.journal.append(to.tx, [draft(KeyRevoked, { keyId: id }, envelopeOf(to.caller, key))]);
}

/** Returns the ids of those that worked until now. */
export async function revokeKeysOf(to: Writing, entityId: string): Promise<string[]> {
  const keys = await selectKeys(to)
    .where("entity_id", "=", entityId)
    .where("revoked_at", "is", null)
    .execute();
  for (const { id } of keys) await revokeKey(to, id);
  return keys.map(({ id }) => id);
}

/** The key keeps its id, and with that its runs, holds and usage. */
export async function rotateKey(to: Writing, id: string, graceMinutes: number) {
  const { caller, journal, tx, now } = to;
  const row = await requireKey(to, id);
  if (row.revoked_at !== null)
    throw entityFault(
      "key_revoked",
      "That key is revoked. Make another with: keelson key create NAME",
    );
  // Whoever rotates a key holds it afterwards.
  const speaksAbove = (["user", "system"] as const).some((role) => {
    const origin = row[`${role}_origin`] ?? "user";
    return weakestOrigin(origin, caller.speaksAs[role]) !== origin;
  });
  if (speaksAbove || excessOf(grantOf(row), caller.grant)) {
    throw entityFault(
      "grant_exceeded",
      "That key can do more than your own. Rotate it with the keelson command.",
    );
  }

  const key = newSecret();
  const previous_until = graceMinutes > 0 ? now() + graceMinutes * 60_000 : null;
  await change(to, id, { hash: sha256(key), previous_hash: row.hash, previous_until });
  await journal.append(tx, [
    draft(KeyRotated, { keyId: id, graceMinutes }, envelopeOf(caller, row)),
  ]);
  return { key, id };
}

const selectKeys = ({ tx }: Writing) => tx.tables<Tables>().selectFrom("entity_keys").selectAll();

async function requireKey(to: Writing, id: string): Promise<KeyRow> {
  const key = await selectKeys(to).where("id", "=", id).executeTakeFirst();
  if (key) return key;
  // The id is not repeated: people paste the key itself here.
  throw entityFault("key_not_found", "No key has that id. See: keelson key list");
}

const change = ({ tx }: Writing, id: string, changes: Partial<KeyRow>) =>
  tx.tables<Tables>().updateTable("entity_keys").set(changes).where("id", "=", id).execute();

const envelopeOf = (caller: Caller, key: KeyRow) => ({
  ...filingBy(caller),
  stream: key.entity_id,
  actor: caller.entityId,
});
