import { compiledOnce, isAmong } from "@keelson/database";
import type { CheckpointStore } from "../store.js";
import { storedAllowances } from "./allowances.js";
import type { StoreDeps } from "./deps.js";
import { storedHolds } from "./holds.js";
import type { Tables } from "./tables.js";

export { part as checkpointPart } from "./tables.js";

/** The checkpoint's state in the database, where every process shares it. Migrate `checkpointPart` first. */
export function createDatabaseStore(deps: StoreDeps): CheckpointStore {
  return {
    holds: storedHolds(deps),
    allowances: storedAllowances(deps),
    takeTurn: storedRates(deps),
    reuse: storedResults(deps),
    pins: storedPins(deps),
  };
}

function storedRates({ database, now }: StoreDeps): CheckpointStore["takeTurn"] {
  return (limits) =>
    database.transaction(async (tx) => {
      const tables = tx.tables<Tables>();
      for (const { key, calls } of limits.toSorted((a, b) => a.key.localeCompare(b.key))) {
        // Without it, two calls would each find room for one.
        await tx.lock(key);
        await tables
          .deleteFrom("rate_turns")
          .where("key", "=", key)
          .where("expires_at", "<=", now())
          .execute();
        const turns = tables.selectFrom("rate_turns").select("expires_at").where("key", "=", key);
        const inTheWay = await turns
          .orderBy("expires_at", "desc")
          .limit(1)
          .offset(calls - 1)
          .executeTakeFirst();
        if (inTheWay) return inTheWay.expires_at;
      }
      const taken = limits.map(({ key, seconds }) => ({
        key,
        expires_at: now() + Math.ceil(seconds * 1000),
      }));
      await tables.insertInto("rate_turns").values(taken).execute();
      return undefined;
    });
}

const selectAnyResult = compiledOnce((reader, project: string) =>
  reader
    .tables<Tables>()
    .selectFrom("reused_results")
    .select("key")
    .where("project", "=", project)
    .limit((eb) => eb.lit(1)),
);

function storedResults({ database, now, ids }: StoreDeps): CheckpointStore["reuse"] {
  const results = () => database.tables<Tables>().selectFrom("reused_results");
  return {
    find: async (key) =>
      (
        await results()
          .select("result")
          .where("key", "=", key)
          .where("expires_at", ">", now())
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

function storedPins({ database }: StoreDeps): CheckpointStore["pins"] {
  async function read(tools: string[]) {
    const rows = await database
      .tables<Tables>()
      .selectFrom("tool_pins")
      .selectAll()
      .where(isAmong("tool", tools))
      .execute();
    return new Map(rows.map(({ tool, definition }) => [tool, definition]));
  }
  return {
    async settle(definitions) {
      const pins = await read([...definitions.keys()]);
      const fresh = [...definitions].filter(([tool]) => !pins.has(tool)).sort();
      if (fresh.length === 0) return pins;
      await database.transaction(async (tx) => {
        for (const [tool, definition] of fresh) {
          await tx
            .tables<Tables>()
            .insertInto("tool_pins")
            .values({ tool, definition })
            .onConflict((conflict) => conflict.doNothing())
            .execute();
        }
      });
      return read([...definitions.keys()]);
    },
    replace: (tool, definition) =>
      database.transaction(async (tx) => {
        await tx
          .tables<Tables>()
          .updateTable("tool_pins")
          .set({ definition })
          .where("tool", "=", tool)
          .execute();
      }),
  };
}
