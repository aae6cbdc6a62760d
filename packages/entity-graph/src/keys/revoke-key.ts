import type { Caller } from "@keelson/core-contracts";
import { draft } from "@keelson/event-store";
import { type EntityGraphDeps, filingBy } from "../deps.js";
import { KeyRevoked } from "../events.js";
import { entityFault } from "../faults.js";
import type { Tables } from "./tables.js";

/** Revoking a revoked key changes nothing. */
export function revokeKey({ database, journal, now }: EntityGraphDeps, caller: Caller, id: string) {
  return database.transaction(async (tx) => {
    const tables = tx.tables<Tables>();
    const key = await tables
      .selectFrom("entity_keys")
      .select(["entity_id", "revoked_at"])
      .where("id", "=", id)
      .modifyEnd(tx.dialect.rowLocks.exclusive)
      .executeTakeFirst();
    // The id is not repeated: people paste the key itself here.
    if (!key) throw entityFault("key_not_found", "No key has that id. See: keelson key list");
    if (key.revoked_at !== null) return;

    await tables
      .updateTable("entity_keys")
      .set({ revoked_at: now() })
      .where("id", "=", id)
      .execute();
    const envelope = { ...filingBy(caller), stream: key.entity_id, actor: caller.entityId };
    await journal.append(tx, [draft(KeyRevoked, { keyId: id }, envelope)]);
  });
}
