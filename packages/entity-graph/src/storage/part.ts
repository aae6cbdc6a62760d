import { executeInSlices, isAmong, type StorePart } from "@keelson/database";
import { isEntityId } from "../entities/entity.js";
import { renewRevision } from "./revision.js";
import { dump, load, migrations, type Tables } from "./tables.js";

/** This part has no `redactText`, because redacting a name or an identifier could change who has access. */
export const part: StorePart = {
  name: "entities",
  migrations,
  dump,

  async load(tx, rows) {
    await load(tx, rows);
    await renewRevision(tx);
  },

  async erase(tx, { ids, projects = [] }) {
    const tables = tx.tables<Tables>();
    await tables
      .deleteFrom("entity_activity")
      .where("facet", "=", "project")
      .where(isAmong("value", projects))
      .execute();
    const entities = ids.filter(isEntityId);
    if (entities.length === 0) return [];

    await renewRevision(tx);
    for (const table of ["entity_identifiers", "entity_names", "entity_activity"] as const)
      await executeInSlices(entities, (slice) =>
        tables.deleteFrom(table).where("entity_id", "in", slice),
      );
    const keys = await executeInSlices(entities, (slice) =>
      tables.deleteFrom("entity_keys").where("entity_id", "in", slice).returning("id"),
    );
    return keys.map(({ id }) => id);
  },
};
