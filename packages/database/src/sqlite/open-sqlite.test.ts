import { copyFileSync, readdirSync, readFileSync, rmSync, statSync, truncateSync } from "node:fs";
import { dirname, join } from "node:path";
import { tempFolder } from "@keelson/test-support";
import { sql } from "kysely";
import { describe, expect, it, onTestFinished } from "vitest";
import { createFile } from "./create-file.js";
import { openSqlite } from "./open-sqlite.js";

async function open(path, options) {
  const database = await openSqlite(path, options);
  onTestFinished(() => database.close());
  return database;
}

it.skipIf(process.platform === "win32")(
  "creates its folder and file private to the user",
  async () => {
    const folder = join(tempFolder(), "new");
    await open(join(folder, "a.db"));

    expect(statSync(folder).mode & 0o777).toBe(0o700);
    expect(statSync(join(folder, "a.db")).mode & 0o777).toBe(0o600);
  },
);

it("syncs every commit to disk, also when a file is reopened", async () => {
  const path = join(tempFolder(), "a.db");
  await (await openSqlite(path)).close();
  const database = await open(path);

  const { rows } = await database.transaction((tx) => sql`pragma synchronous`.execute(tx.tables()));
  expect(rows).toEqual([{ synchronous: 2 }]);
});

it("names a file that is not a database, and leaves it as it was", async () => {
  const text = "These are my notes, and no database. ".repeat(20);
  const path = join(tempFolder({ "a.db": text }), "a.db");

  await expect(openSqlite(path)).rejects.toMatchObject({
    code: "database_damaged",
    message: `${path} is damaged (file is not a database). Keep a copy of it, and restore a backup.`,
  });
  expect(readFileSync(path, "utf8")).toBe(text);
});

it("gives up on a writer that holds the file for longer than it will wait", async () => {
  const path = join(tempFolder(), "a.db");
  const [holder, waiter] = [await open(path), await open(path, { waitMs: 30 })];

  await holder.transaction(() =>
    expect(waiter.transaction(async () => {})).rejects.toMatchObject({ code: "database_busy" }),
  );
});

describe("the write-ahead log", () => {
  const MIB = 1024 * 1024;
  const write = (database, table, bytes) =>
    database.transaction((tx) =>
      sql.raw(`create table ${table} as select zeroblob(${bytes}) as body`).execute(tx.tables()),
    );
  const measure = (path) => statSync(`${path}-wal`).size;

  it("shrinks at the next write after a large one", async () => {
    const path = join(tempFolder(), "a.db");
    const database = await open(path);
    await write(database, "large", 12 * MIB);
    await write(database, "small", 1);
    expect(measure(path)).toBeLessThanOrEqual(8 * MIB);
  });

  it("shrinks when a large write's process ends, while another keeps the file open", async () => {
    const path = join(tempFolder(), "a.db");
    const [, writer] = [await open(path), await open(path)];
    await write(writer, "large", 12 * MIB);
    await writer.close();
    expect(measure(path)).toBe(0);
  });

  it("keeps no writer waiting during a long read, and shrinks after it", async () => {
    const path = join(tempFolder(), "a.db");
    const [reader, writer] = [await open(path), await open(path, { waitMs: 0 })];
    await reader.snapshot(async (snapshot) => {
      await sql`select * from sqlite_schema`.execute(snapshot.tables());
      await write(writer, "large", 12 * MIB);
      await writer.close();
      expect(measure(path)).toBeGreaterThan(12 * MIB);
    });
    expect(measure(path)).toBe(0);
  });
});

it("lets the event loop turn during a long transaction", async () => {
  const database = await open(join(tempFolder(), "a.db"));
  let statements = 0;
  await database.transaction(async (tx) => {
    let hasTurned = false;
    setImmediate(() => {
      hasTurned = true;
    });
    for (; !hasTurned && statements < 1e6; statements += 1)
      await sql`select 1`.execute(tx.tables());
  });
  expect(statements).toBeLessThan(1e6);
});

describe("a file that has lost its content", () => {
  const run = (database, text) => database.transaction((tx) => sql.raw(text).execute(tx.tables()));
  const fill = (table) => `create table ${table} as select randomblob(50000) as body`;
  const readAll = (folder) =>
    readdirSync(folder)
      .filter((name) => /\.db(-wal)?$/.test(name) && statSync(join(folder, name)).size > 0)
      .map((name) => [name, readFileSync(join(folder, name), "hex")]);

  async function makeClosed() {
    const path = join(tempFolder(), "a.db");
    const database = await openSqlite(path);
    await run(database, fill("old"));
    await database.close();
    return path;
  }

  /** The file and its log, as a kill leaves them. */
  async function makeKilled() {
    const [live, path] = [await makeClosed(), join(tempFolder(), "a.db")];
    await run(await open(live), fill("new"));
    for (const ending of ["", "-wal"]) copyFileSync(live + ending, path + ending);
    return path;
  }

  describe.each([
    ["with no log", makeClosed],
    ["with a log", makeKilled],
  ])("%s", (_, make) => {
    it.each([0, 1, 100, 4096, 20_000, 40_960])(
      "is damaged when it is cut at byte %i, and is left as it is",
      async (at) => {
        const path = await make();
        truncateSync(path, at);
        const before = readAll(dirname(path));

        await expect(openSqlite(path)).rejects.toMatchObject({ code: "database_damaged" });
        expect(readAll(dirname(path))).toEqual(before);
      },
    );
  });

  it("is damaged when only its log is left, and new when nothing is", async () => {
    const [killed, closed] = [await makeKilled(), await makeClosed()];
    for (const path of [killed, closed]) rmSync(path);

    await expect(openSqlite(killed)).rejects.toThrow("a.db-wal holds only its latest writes");
    await run(await open(closed), fill("old"));
  });

  it("is told from one whose newest pages are still in its log", async () => {
    const database = await open(await makeKilled());
    expect((await run(database, "select length(body) as n from new")).rows).toEqual([{ n: 50000 }]);
  });

  it("is told from a new temporary file, unless it has the name of the home folder's store", async () => {
    const folder = tempFolder({ "tmp.x7": "", "keelson.db": "" });
    await run(await open(join(folder, "tmp.x7")), fill("notes"));
    await expect(openSqlite(join(folder, "keelson.db"))).rejects.toThrow("it is empty");
  });
});

it("opens a new store that several make at once, or whose maker was killed", async () => {
  const [raced, abandoned] = [join(tempFolder(), "keelson.db"), join(tempFolder(), "keelson.db")];
  await createFile(abandoned);

  for (const database of await Promise.all([raced, raced, raced, abandoned].map((at) => open(at))))
    await database.checkFile();
  expect(readdirSync(dirname(raced)).sort()).toEqual([
    "keelson.db",
    "keelson.db-shm",
    "keelson.db-wal",
  ]);
});
