import { compileOnce } from "@keelson/database";
import type { CheckpointStore } from "../store.js";
import type { StoreDeps } from "./deps.js";
import type { Tables } from "./tables.js";

const selectAnyResult = compileOnce((reader, project: string) =>
  reader
    .tables<Tables>()
    .selectFrom("reused_results")
    .select("key")
    .where("project", "=", project)
    .limit((eb) => eb.lit(1)),
);

export function createReuseStore({ database, now, ids }: StoreDeps): CheckpointStore["reuse"] {
  const results = () => database.tables<Tables>().selectFrom("reused_results");
  return {
    find: async (key, latest) =>
      (
        await results()
          .select("result")
          .where("key", "=", key)
          .where("expires_at", ">", now())
          .where("expires_at", "<=", latest)
          .executeTakeFirst()
      )?.result ?? undefined,

    async reserve({ key, project, expiresAt }) {
      const row = { key, project, claim: ids("clm"), expires_at: expiresAt, result: null };
      await database.transaction(async (tx) => {
        await tx.lock(`reuse ${project}`);
        await tx
          .tables<Tables>()
          .deleteFrom("reused_results")
          .where("project", "=", project)
          .where("expires_at", "<=", now())
          .execute();
        await tx
          .tables<Tables>()
          .insertInto("reused_results")
          .values(row)
          .onConflict((conflict) => conflict.column("key").doUpdateSet(row))
          .execute();
      });
      return (result) =>
        database.transaction(async (tx) => {
          await tx
            .tables<Tables>()
            .updateTable("reused_results")
            .set({ result })
            .where("key", "=", key)
            .where("claim", "=", row.claim)
            .execute();
        });
    },

    async clear(project) {
      // Most projects reuse nothing, and looking costs no commit.
      if ((await selectAnyResult(database, project)).length === 0) return;
      await database.transaction(async (tx) => {
        await tx.lock(`reuse ${project}`);
        await tx
          .tables<Tables>()
          .deleteFrom("reused_results")
          .where("project", "=", project)
          .execute();
      });
    },
  };
}
