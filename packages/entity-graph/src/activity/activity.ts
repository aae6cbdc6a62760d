import { allows, type Caller, toIso } from "@keelson/core-contracts";
import { z } from "zod";
import type { GraphReader } from "../deps.js";
import { listIdentities, type StoredEntity } from "../entities/records.js";
import type { ActivityRow, Tables } from "../storage/tables.js";

export const Activity = z.object({
  lastSeen: z.iso.datetime().nullable(),
  interactions: z.int(),
  preferences: z
    .object({ channel: z.string(), language: z.string(), project: z.string() })
    .partial()
    .describe("What it has used most. Of two that tie, the later."),
});
export type Activity = z.infer<typeof Activity>;

/** Sums the activity of all of an entity's identities, so that a merge or a split need not move any rows. */
export async function readActivity(
  from: GraphReader,
  caller: Caller,
  entity: StoredEntity,
): Promise<Activity> {
  const rows = await from.reader
    .tables<Tables>()
    .selectFrom("entity_activity")
    .selectAll()
    .where("entity_id", "in", listIdentities(entity))
    .execute();
  const readable = rows.filter(
    ({ facet, value }) => facet !== "project" || allows(caller.grant.projects, value),
  );
  const most = (facet: ActivityRow["facet"]) =>
    findMostUsed(readable.filter((row) => row.facet === facet));
  const all = most("interaction");
  return {
    lastSeen: all ? toIso(all.last_at) : null,
    interactions: all?.count ?? 0,
    preferences: {
      channel: most("channel")?.value,
      language: most("language")?.value,
      project: most("project")?.value,
    },
  };
}

function findMostUsed(rows: readonly ActivityRow[]): ActivityRow | undefined {
  const sums = new Map<string, ActivityRow>();
  for (const row of rows) {
    const { count = 0, last_at = 0 } = sums.get(row.value) ?? {};
    sums.set(row.value, {
      ...row,
      count: count + row.count,
      last_at: Math.max(last_at, row.last_at),
    });
  }
  return [...sums.values()].sort((a, b) => b.count - a.count || b.last_at - a.last_at)[0];
}
