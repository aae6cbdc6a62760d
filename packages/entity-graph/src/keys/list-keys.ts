import { Grant, Profile, toIso } from "@keelson/core-contracts";
import { z } from "zod";
import type { EntityGraphDeps } from "../deps.js";
import { holderOf } from "./authenticate.js";
import type { Tables } from "./tables.js";

export const KeySummary = z.object({
  id: z.string(),
  entityId: z.string(),
  name: z.string(),
  profile: Profile,
  grant: Grant,
  createdAt: z.iso.datetime(),
  revokedAt: z.iso.datetime().nullable(),
});
export type KeySummary = z.infer<typeof KeySummary>;

export async function listKeys(deps: EntityGraphDeps): Promise<KeySummary[]> {
  const keys = deps.database.tables<Tables>().selectFrom("entity_keys").selectAll();
  const summaries: KeySummary[] = [];
  for (const row of await keys.orderBy("created_at").orderBy("id").execute()) {
    const holder = await holderOf(deps, row);
    if (!holder) continue;
    summaries.push({
      id: row.id,
      entityId: row.entity_id,
      name: holder.name,
      profile: row.profile,
      grant: holder.grant,
      createdAt: toIso(row.created_at),
      revokedAt: row.revoked_at === null ? null : toIso(row.revoked_at),
    });
  }
  return summaries;
}
