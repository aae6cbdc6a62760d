import { setImmediate, setTimeout } from "node:timers/promises";
import { executeInSlices, scan, writeInSteps } from "@keelson/database";
import { sql } from "kysely";
import { describe, expect, it } from "vitest";
import { canRace, contractEngines, hasServer, postgres } from "../support/engines.ts";
import { gate } from "../support/gate.ts";
import { collect } from "../support/stores.ts";

async function withTable(database) {
  const { key, integer } = database.dialect.types;
  const create = sql.raw(`create table things (name ${key} primary key, n ${integer})`);
  await database.transaction((tx) => create.execute(tx.tables()));
  return database;
}
const insert = (tx, name, n = 0) => tx.tables().insertInto("things").values({ name, n }).execute();
const all = (reader) => reader.tables().selectFrom("things").selectAll().orderBy("name").execute();

describe.each(contractEngines)("transactions on $name", (engine) => {
  it("commits all of a transaction, or none of it", async () => {
    const database = await withTable(await engine.open());
    await database.transaction((tx) => insert(tx, "kept"));
    const failing = database.transaction(async (tx) => {
      await insert(tx, "lost");
      throw new Error("No.");
    });

    await expect(failing).rejects.toThrow("No.");
    expect(await all(database)).toEqual([{ name: "kept", n: 0 }]);
  });

  it("waits for the disk at each commit but a rebuildable one", async () => {
    const database = await engine.open();
    const [query, waits, goesOn] =
      database.dialect.name === "sqlite"
        ? [sql`pragma synchronous`, 2, 1]
        : [sql`show synchronous_commit`, "on", "off"];
    const readSetting = (options) =>
      database.transaction(
        async (tx) => Object.values((await query.execute(tx.tables())).rows[0])[0],
        options,
      );

    for (const waitMs of [undefined, 5000, undefined]) {
      expect(await readSetting({ waitMs, isRebuildable: true })).toBe(goesOn);
      expect(await readSetting({ waitMs })).toBe(waits);
    }
  });

  it("reads large integers back as numbers, and sorts keys by their bytes", async () => {
    const database = await withTable(await engine.open());
    const n = Number.MAX_SAFE_INTEGER;
    await database.transaction(async (tx) => {
      for (const name of ["b", "a_z", "B", "aa"]) await insert(tx, name, n);
    });

    expect(await all(database)).toEqual(["B", "a_z", "aa", "b"].map((name) => ({ name, n })));
  });

  it("writes and scans more rows than one statement or page holds", async () => {
    const database = await withTable(await engine.open());
    const rows = Array.from({ length: 1500 }, (_, n) => ({ name: `row ${1e4 + n}`, n: n % 7 }));
    await database.transaction((tx) =>
      executeInSlices(rows, (slice) => tx.tables().insertInto("things").values(slice)),
    );

    const scanned = await collect(
      scan(database.tables().selectFrom("things").selectAll(), ["n", "name"]),
    );
    expect(scanned).toEqual(rows.toSorted((a, b) => a.n - b.n));
  });

  it("fails with a listed code once closed", async () => {
    const database = await withTable(await engine.open());
    await database.close();

    await expect(all(database)).rejects.toMatchObject({ code: "database_closed" });
    await expect(database.transaction(all)).rejects.toMatchObject({ code: "database_closed" });
  });

  describe.runIf(canRace(engine))("with several connections", () => {
    it("shows a reader nothing of an open transaction, without making it wait", async () => {
      const database = await withTable(await engine.open());
      await database.transaction(async (tx) => {
        await insert(tx, "new");
        expect(await all(database)).toEqual([]);
      });
      expect(await all(database)).toHaveLength(1);
    });

    it("keeps a snapshot still while others write", async () => {
      const database = await withTable(await engine.open());
      await database.snapshot(async (reader) => {
        expect(await all(reader)).toEqual([]);
        await database.transaction((tx) => insert(tx, "later"));
        expect(await all(reader)).toEqual([]);
      });
    });

    it("loses no update when two handles in one process take turns under a lock", async () => {
      const place = await engine.place();
      const handles = [await withTable(await engine.connect(place)), await engine.connect(place)];
      await handles[0].transaction((tx) => insert(tx, "count"));

      const increment = (database) =>
        database.transaction(async (tx) => {
          await tx.lock("count");
          const [{ n }] = await all(tx);
          await tx
            .tables()
            .updateTable("things")
            .set({ n: n + 1 })
            .execute();
        });
      await Promise.all(Array.from({ length: 40 }, (_, index) => increment(handles[index % 2])));

      expect(await all(handles[1])).toEqual([{ name: "count", n: 40 }]);
    });

    it.each(["the same handle", "another handle"])(
      "gives up after its wait when %s is writing, and writes nothing",
      async (holder) => {
        const place = await engine.place();
        const database = await withTable(await engine.connect(place));
        const other = holder === "the same handle" ? database : await engine.connect(place);
        const write = (name) => (tx) => tx.lock("things").then(() => insert(tx, name));

        await other.transaction(async (tx) => {
          await write("first")(tx);
          for (const waitMs of [0, 20])
            await expect(database.transaction(write("late"), { waitMs })).rejects.toMatchObject({
              code: "database_busy",
            });
        });
        await database.transaction(write("next"), { waitMs: 5000 });

        expect((await all(database)).map(({ name }) => name)).toEqual(["first", "next"]);
      },
    );

    it.each(["the same handle", "another handle"])(
      "lets a writer on %s in between the steps of a long job",
      async (writer) => {
        const place = await engine.place();
        const database = await withTable(await engine.connect(place));
        const other = writer === "the same handle" ? database : await engine.connect(place);
        const sizes = [];
        let waiting;

        await writeInSteps(
          database,
          async (tx, size) => {
            await tx.lock("things");
            sizes.push(size);
            waiting ??= other.transaction((own) => own.lock("things").then(() => insert(own, "a")));
            return (await all(tx)).length === 0;
          },
          { maxSize: 20 },
        );
        await waiting;

        expect(sizes.length).toBeGreaterThan(1);
        expect(Math.max(...sizes)).toBeLessThanOrEqual(20);
      },
    );

    it("takes smaller steps than a job's least while others have work to do", async () => {
      const database = await withTable(await engine.connect(await engine.place()));
      const sizes = [];
      const busy = { ...database, giveWay: () => setTimeout(30) };
      const step = async (_, size) => {
        await setTimeout(20);
        return sizes.push(size) < 3;
      };
      await writeInSteps(busy, step, { minSize: 32 });
      expect(sizes).toEqual([32, 8, 8]);
    });

    it("closes without waiting for an open transaction, which rolls back", async () => {
      const place = await engine.place();
      const database = await withTable(await engine.connect(place));
      const stuck = gate();
      const open = database.transaction(async (tx) => {
        await insert(tx, "never");
        await stuck.wait();
      });
      await stuck.reached;

      await database.close();
      stuck.open();
      await expect(open).rejects.toThrow();
      expect(await all(await engine.connect(place))).toEqual([]);
    });
  });
});

it.runIf(hasServer)("leaves readers a connection while many writers wait for a lock", async () => {
  const place = await postgres.place();
  const [holder, database] = [
    await withTable(await postgres.connect(place)),
    await postgres.connect(place),
  ];
  let writes;
  await holder.transaction(async (tx) => {
    await tx.lock("things");
    writes = Array.from({ length: 15 }, () => database.transaction((own) => own.lock("things")));
    await setImmediate();
    expect(await all(database)).toEqual([]);
  });
  await Promise.all(writes);
});

it.runIf(hasServer)("closes while connections to Postgres are still being made", async () => {
  const database = await withTable(await postgres.open());
  const reads = Promise.allSettled([1, 2, 3, 4].map(() => all(database)));
  await setImmediate();
  await database.close();

  expect((await reads).at(-1).reason.code).toBe("database_closed");
});

it.runIf(hasServer)("carries on after Postgres drops its connection mid-transaction", async () => {
  const database = await withTable(await postgres.open());
  const dropped = database.transaction(async (tx) => {
    await insert(tx, "lost");
    await sql`select pg_terminate_backend(pg_backend_pid())`.execute(tx.tables());
  });

  await expect(dropped).rejects.toMatchObject({ code: "database_unavailable" });
  expect(await all(database)).toEqual([]);
});
