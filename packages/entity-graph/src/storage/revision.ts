import { randomUUID } from "node:crypto";
import { shareLookups } from "@keelson/core-contracts";
import { compileOnce, type Reader, type Transaction } from "@keelson/database";
import type { Tables } from "./tables.js";

export const LOCK = "entity graph";

const selectRevision = compileOnce((reader) =>
  reader.tables<Tables>().selectFrom("entity_revision").select("revision"),
);

const selectShared = shareLookups((reader: Reader) => selectRevision(reader));

/**
 * Reads a value that changes whenever any key, entity or channel does, so one small read shows
 * whether a cache is still valid. It is random, because a counter would repeat itself after a
 * restore.
 */
export const readRevision = async (reader: Reader) =>
  (await selectShared(reader, []))[0]?.revision ?? "";

export async function renewRevision(tx: Transaction): Promise<void> {
  const revision = randomUUID();
  await tx
    .tables<Tables>()
    .insertInto("entity_revision")
    .values({ id: 1, revision })
    .onConflict((conflict) => conflict.column("id").doUpdateSet({ revision }))
    .execute();
}
