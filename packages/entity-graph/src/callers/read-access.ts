import { FULL_GRANT, type Grant, NO_GRANT } from "@keelson/core-contracts";
import { computeAccess } from "../access/authority.js";
import type { GraphReader } from "../deps.js";
import { isEntityId } from "../entities/entity.js";
import { loadCurrentEntity } from "../entities/records.js";
import type { Tables } from "../storage/tables.js";

/** Reads what an entity may do now, which is nothing through a key that has been revoked. */
export async function readAccess(from: GraphReader, id: string, keyId?: string): Promise<Grant> {
  // The program that embeds Keelson answers for a caller that it made up itself.
  if (!isEntityId(id)) return FULL_GRANT;
  const entity = await loadCurrentEntity(from, id);
  const keys = from.reader.tables<Tables>().selectFrom("entity_keys").select("id");
  const isKeyValid =
    keyId === undefined ||
    (await keys.where("id", "=", keyId).where("revoked_at", "is", null).executeTakeFirst());
  return entity && isKeyValid ? computeAccess(entity.body) : NO_GRANT;
}
