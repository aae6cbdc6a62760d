import { applyRowChange, compileOnce, type Transaction } from "@keelson/database";
import { readOrElse, resolveSpool } from "@keelson/event-store";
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

const table = "reused_results";

/** An answer is kept only if the store is free. Clearing is never left out, and counts from when it is asked for. */
export function createReuseStore(deps: StoreDeps): CheckpointStore["reuse"] {
  const { database, now, ids } = deps;
  const spool = resolveSpool(deps);
  const toLock = (project: string) => `reuse ${project}`;
  const skip = () => {};

  return {
    async find(key, latest) {
      const select = () =>
        database
          .tables<Tables>()
          .selectFrom(table)
          .select(["key", "project", "result"])
          .where("key", "=", key)
          .where("expires_at", ">", now())
          .where("expires_at", "<=", latest)
          .execute();
      return (await spool.readRows(table, ["key"], select))[0]?.result ?? undefined;
    },

    async reserve({ key, project, expiresAt }) {
      const row = { key, project, claim: ids("clm"), expires_at: expiresAt, result: null };
      const lock = toLock(project);
      const claim = async (tx: Transaction) => {
        await applyRowChange(tx, { table, lock, delete: { project }, upTo: ["expires_at", now()] });
        await tx
          .tables<Tables>()
          .insertInto(table)
          .values(row)
          .onConflict((conflict) => conflict.column("key").doUpdateSet(row))
          .execute();
      };
      await spool.attempt(lock, claim, skip);
      return async (result) => {
        const change = { table, update: { key, claim: row.claim }, set: { result } };
        await spool.attempt(lock, async (tx) => void (await applyRowChange(tx, change)), skip);
      };
    },

    async clear(project) {
      // Most projects reuse nothing, and looking costs no commit.
      const isEmpty = selectAnyResult(database, project).then(({ length }) => length === 0);
      if (await readOrElse(isEmpty, false)) return;
      const lock = toLock(project);
      await spool.write({ subject: lock, changes: [{ table, lock, delete: { project } }] });
    },
  };
}
