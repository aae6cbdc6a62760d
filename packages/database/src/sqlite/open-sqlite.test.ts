import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "@keelson/test-support";
import { sql } from "kysely";
import { expect, it, onTestFinished } from "vitest";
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
