import { countMigrations, migrate } from "@keelson/database";
import { describe, expect, it } from "vitest";
import { canRace, contractEngines } from "../support/engines.ts";
import { gate } from "../support/gate.ts";

const step = (name, ...statements) => ({ name, statements: () => statements });
const create = step("create", "create table notes (id integer)", "insert into notes values (1)");
const widen = step("widen", "alter table notes add column text text");
const part = (...migrations) => ({ name: "notes", migrations });
const notes = (database) => database.tables().selectFrom("notes").selectAll().execute();

describe.each(contractEngines)("migrations on $name", (engine) => {
  it("applies each migration once, and keeps what was stored", async () => {
    const database = await engine.open();
    await migrate(database, [part(create)]);
    await migrate(database, [part(create, widen)]);
    await migrate(database, [part(create, widen)]);

    expect(await notes(database)).toEqual([{ id: 1, text: null }]);
    expect(await countMigrations(database)).toBe(2);
  });

  it("leaves nothing behind when a migration fails", async () => {
    const database = await engine.open();
    await expect(migrate(database, [part(create, step("bad", "not sql"))])).rejects.toThrow();

    await migrate(database, [part(create)]);
    expect(await notes(database)).toEqual([{ id: 1 }]);
  });

  it("refuses a database from a newer release", async () => {
    const database = await engine.open();
    await migrate(database, [part(create, widen)]);

    await expect(migrate(database, [part(create)])).rejects.toMatchObject({
      code: "database_too_new",
      message: expect.stringContaining("notes: widen"),
    });
  });

  it("refuses an unknown part only when it was given the whole store", async () => {
    const database = await engine.open();
    await migrate(database, [part(create)]);

    await migrate(database, []);
    await expect(migrate(database, [], { complete: true })).rejects.toMatchObject({
      code: "database_too_new",
    });
  });

  it("refuses a migration that was edited after it ran, but not one that was re-indented", async () => {
    const database = await engine.open();
    await migrate(database, [part(step("create", "create table notes (id integer)"))]);

    await migrate(database, [part(step("create", "create table notes\n  (id integer)"))]);
    await expect(
      migrate(database, [part(step("create", "create table notes (id text)"))]),
    ).rejects.toMatchObject({
      code: "migration_changed",
    });
  });

  it.runIf(canRace(engine))("migrates once when several connections start together", async () => {
    const place = await engine.place();
    const handles = await Promise.all([1, 2, 3, 4].map(() => engine.connect(place)));
    await Promise.all(handles.map((database) => migrate(database, [part(create, widen)])));

    expect(await notes(handles[0])).toHaveLength(1);
  });

  it.runIf(canRace(engine))("opens an up-to-date store during another's long write", async () => {
    const place = await engine.place();
    const writer = await engine.connect(place);
    await migrate(writer, [part(create)]);
    const long = gate();
    const writing = writer.transaction((tx) => tx.lock("migrate").then(long.wait));
    await long.reached;

    const reader = await engine.connect(place);
    await migrate(reader, [part(create)]);
    expect(await notes(reader)).toHaveLength(1);
    long.open();
    await writing;
  });
});
