import { sha256 } from "@keelson/core-contracts";
import { insertRows, type Reader, type Transaction } from "@keelson/database";
import type { Tables } from "../storage/tables.js";
import { type Address, type Entity, foldName, getEntityStatus, listNames } from "./entity.js";

const hashName = (name: string) => sha256(foldName(name));

/** Only an active entity can be found, and a stranger only by an identifier. */
export async function indexEntity(tx: Transaction, entity_id: string, body: Entity): Promise<void> {
  for (const table of ["entity_identifiers", "entity_names"] as const)
    await tx.tables<Tables>().deleteFrom(table).where("entity_id", "=", entity_id).execute();
  if (getEntityStatus(body) !== "active") return;

  const addresses = body.identifiers.map(({ boundTo: _, ...address }) => ({
    ...address,
    entity_id,
  }));
  const hashes = new Set(body.stranger ? [] : listNames(body).map(hashName));
  const names = [...hashes].map((name_hash) => ({ name_hash, entity_id }));
  await insertRows(tx, "entity_identifiers", addresses);
  await insertRows(tx, "entity_names", names);
}

export async function findIdByAddress(reader: Reader, { channel, identifier }: Address) {
  const row = await reader
    .tables<Tables>()
    .selectFrom("entity_identifiers")
    .select("entity_id")
    .where("channel", "=", channel)
    .where("identifier", "=", identifier)
    .executeTakeFirst();
  return row?.entity_id;
}

export async function findIdsByName(reader: Reader, name: string): Promise<string[]> {
  const rows = await reader
    .tables<Tables>()
    .selectFrom("entity_names")
    .select("entity_id")
    .where("name_hash", "=", hashName(name))
    .orderBy("entity_id")
    .execute();
  return rows.map(({ entity_id }) => entity_id);
}
