import { dirname } from "node:path";
import { sha256 } from "@keelson/core-contracts";
import { insertRows } from "@keelson/database";
import { foundIn } from "@keelson/test-support";
import { sql } from "kysely";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { sqlite } from "../support/engines.ts";

const run = (database, statement) =>
  database.transaction(async (tx) => (await sql.raw(statement).execute(tx.tables())).rows);
const toWord = (at) => `w${sha256(`${at}`).slice(0, 11)}`;
const toRow = (at) => ({ word: toWord(at), n: at, note: "x".repeat((at * 37) % 200) });

/** Rows that come in no order split pages, which leaves copies of them behind. Every other row is then deleted. */
async function fillAndDelete(setUp = async () => {}) {
  const place = await sqlite.place();
  const database = await sqlite.connect(place);
  await setUp(place);
  await run(
    database,
    "create table notes (word text primary key, n integer, note text) without rowid",
  );
  const rows = Array.from({ length: 3000 }, (_, at) => toRow(at));
  await database.transaction((tx) => insertRows(tx, "notes", rows));
  await run(database, "delete from notes where n % 2 = 0");
  const deleted = rows.filter(({ n }) => n % 2 === 0).map(({ word }) => word);
  return { place, database, findDeleted: () => foundIn(dirname(place), deleted) };
}

const openRaw = async (place) => new (await import("better-sqlite3")).default(place);

describe("scrubbing SQLite's files", () => {
  it("clears the copies that deleting a row and emptying the log leave", async () => {
    const { place, database, findDeleted } = await fillAndDelete();
    const raw = await openRaw(place);
    expect(raw.pragma("wal_checkpoint(truncate)")).toMatchObject([{ busy: 0 }]);
    raw.close();
    expect((await findDeleted()).length).toBeGreaterThan(0);

    await database.scrub();
    expect(await findDeleted()).toEqual([]);
    expect(await run(database, "pragma integrity_check")).toEqual([{ integrity_check: "ok" }]);
  });

  it("lets others write meanwhile, and none of them brings a copy back from its cache", async () => {
    const { place, database, findDeleted } = await fillAndDelete();
    const other = await sqlite.connect(place);
    const touchEveryPage = (writer) => run(writer, "update notes set n = -n");
    await touchEveryPage(other);

    let [written, isDone] = [0, false];
    const scrubbing = database.scrub().finally(() => {
      isDone = true;
    });
    for (; !isDone; written += 1) {
      await other.transaction((tx) => insertRows(tx, "notes", [toRow(3000 + written)]));
      if (written % 10 === 0) await touchEveryPage(other);
      await other.giveWay();
    }
    await scrubbing;
    expect(written).toBeGreaterThan(1);

    for (const writer of [other, database]) await touchEveryPage(writer);
    expect(await findDeleted()).toEqual([]);
    expect(await run(other, "select count(*) as n from notes")).toEqual([{ n: 1500 + written }]);
    expect(await run(other, "pragma integrity_check")).toEqual([{ integrity_check: "ok" }]);
  });

  it.each([
    ["NODE_OPTIONS", "--require ./missing.js"],
    ["WATCH_REPORT_DEPENDENCIES", "1"],
  ])("clears in place though the host has set %s", async (name, value) => {
    const { database, findDeleted } = await fillAndDelete();
    const version = await run(database, "pragma schema_version");
    vi.stubEnv(name, value);
    await database.scrub().finally(vi.unstubAllEnvs);
    expect(await findDeleted()).toEqual([]);
    expect(await run(database, "pragma schema_version")).toEqual(version);
  });

  it("rewrites the file where no second process can be started", async () => {
    const { place, database, findDeleted } = await fillAndDelete();
    const { execPath } = process;
    const restore = () => void Object.assign(process, { execPath });
    onTestFinished(restore);
    process.execPath = `${place}-missing`;
    await database.scrub().finally(restore);
    expect(await findDeleted()).toEqual([]);
  });

  it.each([512, 65_536])("clears pages of %i bytes, and changes no row", async (size) => {
    const place = await sqlite.place();
    (await openRaw(place)).exec(`pragma page_size = ${size}; pragma journal_mode = wal`).close();
    const database = await sqlite.connect(place);
    await run(database, "create table notes (word text primary key, n integer, note text)");
    // The overflow pages of the long notes are full of the byte that starts a b-tree's leaf.
    const rows = Array.from({ length: 2000 }, (_, at) => ({
      ...toRow(at),
      ...(at % 199 === 0 && { note: "\r".repeat(150_000) }),
    }));
    await database.transaction((tx) => insertRows(tx, "notes", rows));
    await run(database, "delete from notes where n % 2 = 0");

    await database.scrub();
    const [kept, deleted] = [1, 0].map((rest) => rows.filter(({ n }) => n % 2 === rest));
    const words = deleted.map(({ word }) => word);
    expect(await foundIn(dirname(place), words)).toEqual([]);
    expect(await run(database, "select * from notes order by n")).toEqual(kept);
    expect(await run(database, "pragma page_size")).toEqual([{ page_size: size }]);
    expect(await run(database, "pragma integrity_check")).toEqual([{ integrity_check: "ok" }]);
  });

  it("rewrites a file that someone has set to shrink by itself", async () => {
    const { database, findDeleted } = await fillAndDelete(async (place) =>
      (await openRaw(place)).exec("pragma auto_vacuum = full; vacuum").close(),
    );
    expect(await run(database, "pragma auto_vacuum")).toEqual([{ auto_vacuum: 1 }]);
    await database.scrub();
    expect(await findDeleted()).toEqual([]);
    expect(await run(database, "pragma integrity_check")).toEqual([{ integrity_check: "ok" }]);
  });
});
