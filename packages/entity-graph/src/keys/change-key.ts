import { type Caller, excessOf, Grant, sha256, weakestOrigin } from "@keelson/core-contracts";
import type { Transaction } from "@keelson/database";
import { draft } from "@keelson/event-store";
import { type EntityGraphDeps, filingBy } from "../deps.js";
import { KeyRevoked, KeyRotated } from "../events.js";
import { entityFault } from "../faults.js";
import { newSecret } from "./create-key.js";
import type { KeyRow, Tables } from "./tables.js";

/** Revoking a revoked key changes nothing. */
export function revokeKey({ database, journal, now }: EntityGraphDeps, caller: Caller, id: string) {
  return database.transaction(async (tx) => {
    const key = await lockKey(tx, id);
    if (key.revoked_at !== null) return;
    await change(tx, id, { revoked_at: now() });
    await journal.append(tx, [draft(KeyRevoked, { keyId: id }, envelopeOf(caller, key))]);
  });
}

/** The key keeps its id, and with that its runs, holds and usage. */
export function rotateKey(
  { database, journal, now }: EntityGraphDeps,
  caller: Caller,
  id: string,
  graceMinutes: number,
) {
  return database.transaction(async (tx) => {
    const row = await lockKey(tx, id);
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
    if (speaksAbove || excessOf(Grant.parse(JSON.parse(row.grant_json)), caller.grant)) {
      throw entityFault(
        "grant_exceeded",
        "That key can do more than your own. Rotate it with the keelson command.",
      );
    }

    const key = newSecret();
    const previous_until = graceMinutes > 0 ? now() + graceMinutes * 60_000 : null;
    await change(tx, id, { hash: sha256(key), previous_hash: row.hash, previous_until });
    await journal.append(tx, [
      draft(KeyRotated, { keyId: id, graceMinutes }, envelopeOf(caller, row)),
    ]);
    return { key, id };
  });
}

async function lockKey(tx: Transaction, id: string): Promise<KeyRow> {
  const key = await tx
    .tables<Tables>()
    .selectFrom("entity_keys")
    .selectAll()
    .where("id", "=", id)
    .modifyEnd(tx.dialect.rowLocks.exclusive)
    .executeTakeFirst();
  if (key) return key;
  // The id is not repeated: people paste the key itself here.
  throw entityFault("key_not_found", "No key has that id. See: keelson key list");
}

const change = (tx: Transaction, id: string, changes: Partial<KeyRow>) =>
  tx.tables<Tables>().updateTable("entity_keys").set(changes).where("id", "=", id).execute();

const envelopeOf = (caller: Caller, key: KeyRow) => ({
  ...filingBy(caller),
  stream: key.entity_id,
  actor: caller.entityId,
});
