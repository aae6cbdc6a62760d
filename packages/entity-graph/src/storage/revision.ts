import { randomUUID } from "node:crypto";
import type { Reader, Transaction } from "@keelson/database";
import { compiledOnce } from "@keelson/database/internal";
import type { Tables } from "./tables.js";

export const LOCK = "entity graph";

const selectRevision = compiledOnce((reader) =>
  reader.tables<Tables>().selectFrom("entity_revision").select("revision"),
);

/**
 * It changes with any key, entity or channel, so one small read tells whether what was worked out
 * from them still holds. It is random, since a count would repeat itself after a restore.
 */
export const revisionOf = async (reader: Reader) =>
  (await selectRevision(reader))[0]?.revision ?? "";

export async function renewRevision(tx: Transaction): Promise<void> {
  const revision = randomUUID();
  await tx
    .tables<Tables>()
    .insertInto("entity_revision")
    .values({ id: 1, revision })
    .onConflict((conflict) => conflict.column("id").doUpdateSet({ revision }))
    .execute();
}
