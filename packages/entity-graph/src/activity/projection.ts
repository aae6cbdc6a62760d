import { executeInSlices, type Transaction } from "@keelson/database";
import { type JournalEvent, type Projection, payloadOf } from "@keelson/event-store";
import type { EntityGraphDeps } from "../deps.js";
import { loadEntity } from "../entities/records.js";
import { EntitySeen } from "../events.js";
import type { ActivityRow, Tables } from "../storage/tables.js";

/** Events this close together count as one interaction, since one request can leave many, and an import thousands. */
const SAME_INTERACTION_MS = 60_000;

/**
 * Counts each entity's interactions. Every visit counts. An event in `deps.acts` counts unless it
 * closely follows the last one or a visit.
 */
export const createActivityProjection = (deps: EntityGraphDeps): Projection => ({
  name: "entity-activity",
  version: 1,
  types: [EntitySeen.type, ...(deps.acts ?? [])],
  reset: async (tx) => void (await tx.tables<Tables>().deleteFrom("entity_activity").execute()),

  async handle(tx, all) {
    // The projection can reach an entity's events after the entity has been erased.
    const actors = new Set(all.map(({ actor }) => actor));
    for (const actor of actors)
      if (!(await loadEntity({ ...deps, reader: tx }, actor))) actors.delete(actor);
    const events = all.filter(({ payload, actor }) => payload !== undefined && actors.has(actor));
    const rows = await loadActivityRows(tx, events);
    for (const event of events) {
      const { actor: entity_id, recordedAt, project } = event;
      const count = (facet: ActivityRow["facet"], value: string, by = 1) => {
        const key = toRowKey({ entity_id, facet, value });
        const { count = 0, last_at = 0 } = rows.get(key) ?? {};
        const sums = { count: count + by, last_at: Math.max(last_at, recordedAt) };
        rows.set(key, { entity_id, facet, value, ...sums });
      };
      const isLater = (facet: ActivityRow["facet"], value: string) =>
        recordedAt - (rows.get(toRowKey({ entity_id, facet, value }))?.last_at ?? -Infinity) >
        SAME_INTERACTION_MS;

      const visit = payloadOf(EntitySeen, event);
      count("interaction", "", Number(visit !== undefined || isLater("interaction", "")));
      if (visit) count("channel", visit.channel);
      else count("project", project, Number(isLater("project", project)));
      if (visit?.language) count("language", visit.language);
    }
    await saveActivityRows(tx, [...rows.values()]);
  },
});

const toRowKey = ({ entity_id, facet, value }: Omit<ActivityRow, "count" | "last_at">) =>
  `${entity_id} ${facet} ${value}`;

async function loadActivityRows(tx: Transaction, events: readonly JournalEvent[]) {
  const rows = await executeInSlices([...new Set(events.map(({ actor }) => actor))], (slice) =>
    tx.tables<Tables>().selectFrom("entity_activity").selectAll().where("entity_id", "in", slice),
  );
  return new Map(rows.map((row) => [toRowKey(row), row]));
}

const saveActivityRows = (tx: Transaction, rows: readonly ActivityRow[]) =>
  executeInSlices(rows, (slice) =>
    tx
      .tables<Tables>()
      .insertInto("entity_activity")
      .values(slice)
      .onConflict((conflict) =>
        conflict.columns(["entity_id", "facet", "value"]).doUpdateSet(({ ref }) => ({
          count: ref("excluded.count"),
          last_at: ref("excluded.last_at"),
        })),
      ),
  );
