import { Grant, intersectGrants, Profile, toIso } from "@keelson/core-contracts";
import { z } from "zod";
import { computeAccess } from "../access/authority.js";
import { parseKeyGrant } from "../callers/resolve-caller.js";
import type { GraphReader } from "../deps.js";
import { loadCurrentEntity, loadEntity } from "../entities/records.js";
import type { Tables } from "../storage/tables.js";

export const KeySummary = z.object({
  id: z.string(),
  entityId: z.string(),
  name: z.string(),
  profile: Profile,
  channel: z.string().optional(),
  requiresEndUser: z.boolean().optional(),
  usesMemory: z.boolean().optional(),
  grant: Grant.describe("What the key and its entity both allow."),
  createdAt: z.iso.datetime(),
  revokedAt: z.iso.datetime().nullable(),
});
export type KeySummary = z.infer<typeof KeySummary>;

/** Lists every key, or only the keys of the entity ids in `of`. */
export async function listKeys(from: GraphReader, of?: readonly string[]): Promise<KeySummary[]> {
  const all = from.reader.tables<Tables>().selectFrom("entity_keys").selectAll();
  const keys = of ? all.where("entity_id", "in", of) : all;
  const summaries: KeySummary[] = [];
  for (const row of await keys.orderBy("created_at").orderBy("id").execute()) {
    const holder =
      (await loadCurrentEntity(from, row.entity_id)) ?? (await loadEntity(from, row.entity_id));
    if (!holder) continue;
    summaries.push({
      id: row.id,
      entityId: holder.id,
      name: holder.body.name,
      profile: row.profile,
      channel: row.channel ?? undefined,
      ...(row.requires_end_user === 1 && { requiresEndUser: true }),
      ...(row.uses_memory === 1 && { usesMemory: true }),
      grant: intersectGrants(computeAccess(holder.body), parseKeyGrant(row)),
      createdAt: toIso(row.created_at),
      revokedAt: row.revoked_at === null ? null : toIso(row.revoked_at),
    });
  }
  return summaries;
}
