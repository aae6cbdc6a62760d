import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { LOCAL_AGENT, OWNER } from "@keelson/core-contracts";
import { sql } from "kysely";
import { describe, expect, it } from "vitest";
import { aSession, edit, importSessions } from "../support/coding.ts";
import { contractEngines, engines, sqlite } from "../support/engines.ts";
import { textsOf } from "../support/keelson.ts";
import { listHeld, openLaptops, say } from "../support/laptops.ts";
import { createDisk, workOn } from "../support/repositories.ts";

describe("a sync folder", () => {
  it.each([
    ["incomplete", (text) => text.slice(0, text.length / 2)],
    ["incomplete", () => ""],
    ["altered", (text) => text.replace('"origin":"agent"', '"origin":"user"')],
    ["altered", (text) => text.replace("Redis", "Mongo")],
    ["newer", (text) => text.replace('"format":1', '"format":2')],
  ])(
    "gives nothing of a file that is %s, and its laptop writes it again",
    async (problem, spoil) => {
      const { laptops, sync, listFiles } = await openLaptops(sqlite);
      const [a, b] = laptops;
      await a.as(LOCAL_AGENT).remember({ text: "The cache lives in Redis." });
      await b.remember({ text: "Backups run at night." });
      await sync(a);
      const [path] = listFiles();
      writeFileSync(path, spoil(readFileSync(path, "utf8")));

      expect(await sync(b)).toMatchObject([{ unread: [{ path, problem, isReplaced: false }] }]);
      expect(await listHeld(b)).toEqual(["user: Backups run at night."]);
      expect(await sync(a, b)).toMatchObject([{ unread: [{ isReplaced: true }] }, { unread: [] }]);
      for (const one of laptops)
        expect(await listHeld(one)).toEqual([
          "agent: The cache lives in Redis.",
          "user: Backups run at night.",
        ]);
    },
  );

  it("is read through a conflicted copy and through Windows line endings", async () => {
    const { laptops, sync, listFiles } = await openLaptops(sqlite);
    const [a, b] = laptops;
    await a.remember({ text: "Backups run at night." });
    await sync(a);
    const [path] = listFiles();
    const copy = path.replace(".jsonl", ".sync-conflict-20260501.jsonl");
    copyFileSync(path, copy);
    writeFileSync(copy, `\ufeff${readFileSync(path, "utf8").replaceAll("\n", "\r\n")}`);
    rmSync(path);
    expect(await sync(b)).toMatchObject([{ copies: [copy], unread: [] }]);
    expect(await listHeld(b)).toEqual(["user: Backups run at night."]);
  });

  it("is not made on a disk that is missing, and is the owner's alone to sync", async () => {
    const { laptops, root } = await openLaptops(sqlite, [{}]);
    const [a] = laptops;
    await expect(a.sync({ folder: join(root, "stick", "memory") })).rejects.toMatchObject({
      code: "file_not_found",
    });
    const model = { ...OWNER, speaksAs: LOCAL_AGENT.speaksAs };
    for (const caller of [LOCAL_AGENT, model])
      await expect(a.as(caller).sync({ folder: root })).rejects.toMatchObject({
        code: "permission_denied",
      });
  });

  it("gets nothing secret, of a customer or of an excluded repository", async () => {
    const disk = createDisk();
    disk.init("client", "git@x.com:client/app");
    let isExcluded = false;
    const workplaceOf = (folder) => ({ excluded: isExcluded && folder.endsWith("client") });
    const { laptops, sync, readFolder } = await openLaptops(sqlite, [{ workplaceOf }]);
    const [a] = laptops;
    await workOn(disk, a).remember("client", "The quokka launch is in May.");
    isExcluded = true;
    await a.remember({ text: "The safe has a quokka on it.", sensitivity: "secret" });
    await a.remember({ text: "I keep a quokka.", endUser: "kit" });
    const { key } = await a.keyCreate({ name: "shop", profile: "agent" });
    await say(a.as(await a.authenticate(key)), "visit", ["My quokka ate the parcel."]);
    const [{ stayed }] = await sync(a);
    expect(stayed).toEqual({ excluded: 1, secret: 1, others: 2 });
    expect(readFolder()).not.toMatch(/quokka|client/);
  });

  it("gets the owner's records of work, and not another person's", async () => {
    const { laptops, sync, readFolder } = await openLaptops(sqlite, [{}]);
    const work = (id, prompt) => [aSession(id, "2026-03-02T10:00:00Z", prompt, edit(`${id}.ts`))];
    await importSessions(laptops[0], work("mine", "Mend the cart."));
    const ana = laptops[0].as({ ...OWNER, entityId: "ent_ana" });
    await importSessions(ana, work("hers", "Draw the quokka."));
    await sync(...laptops);
    expect(readFolder()).toContain("mine.ts");
    expect(readFolder()).not.toMatch(/quokka|hers\.ts/);
  });

  it("is merged in full by the run after one that was interrupted", async () => {
    const { laptops, sync } = await openLaptops(sqlite);
    const [a, b] = laptops;
    await say(a, "c1", ["The printer jams.", "Try the other tray."]);
    for (const text of ["Lunch is at noon.", "Parking is free.", "The lift is slow."])
      await a.remember({ text });
    await b.remember({ text: "Lunch is at noon." });
    await sync(a);
    const run = (statement) =>
      b.stores.database.transaction((tx) => statement.execute(tx.tables()));
    await run(sql`create trigger stop before insert on artifact_bodies when new.body like '%lift%'
      begin select raise(abort, 'stopped'); end`);
    await expect(sync(b)).rejects.toThrow();
    expect(await textsOf(b, "printer")).not.toEqual([]);
    await run(sql`drop trigger stop`);
    await sync(b, a);
    expect(await listHeld(b)).toHaveLength(5);
    expect(await listHeld(a)).toEqual(await listHeld(b));
  });
});

it.each(contractEngines)(
  "keeps what it knows of each record and laptop in $name",
  async (engine) => {
    const { laptops, sync } = await openLaptops(engine);
    const [a, b] = laptops;
    const { id } = await b.remember({ text: "Backups run at night." });
    await sync(b, a);
    await a.correct({ id, text: "Backups run at noon." });
    expect(await sync(a, b, a)).toMatchObject([
      { laptops: [{ isNew: false }] },
      {},
      { isWritten: false },
    ]);
    expect(await listHeld(b)).toEqual(["user: Backups run at noon."]);
  },
);

describe.each(engines)("projects across laptops, the first on $name", (engine) => {
  it("go by repository, so one's two names are joined and two with one name stay apart", async () => {
    const disk = createDisk();
    disk.init("a/shop", "git@x.com:acme/shop");
    disk.clone("a/shop", "b/webshop", "https://x.com/acme/shop.git");
    disk.init("a/notes");
    disk.clone("a/notes", "b/jottings");
    disk.git("b/jottings", "remote", "remove", "origin");
    disk.init("a/api", "git@x.com:acme/api");
    disk.init("b/api", "git@x.com:globex/api");
    const { laptops, sync } = await openLaptops(engine);
    const [a, b] = laptops.map((one) => workOn(disk, one));
    for (const name of ["shop", "notes", "api"])
      await a.remember(`a/${name}`, `Fact one of ${name}.`);
    for (const name of ["webshop", "jottings", "api"])
      await b.remember(`b/${name}`, `Another fact, from ${name}.`);

    const [, { projects }] = await sync();
    expect(projects).toContainEqual({ theirs: "api", here: "acme-api" });
    expect(await b.recall("b/webshop", "fact")).toEqual([
      "Another fact, from webshop.",
      "Fact one of shop.",
    ]);
    expect(await a.recall("a/shop", "fact")).toEqual(await b.recall("b/webshop", "fact"));
    expect(await a.recall("a/notes", "fact")).toEqual([
      "Another fact, from jottings.",
      "Fact one of notes.",
    ]);
    expect(await a.recall("a/api", "fact")).toEqual(["Fact one of api."]);
    expect(await b.recall("b/api", "fact")).toEqual(["Another fact, from api."]);

    disk.clone("a/api", "b/later", "git@x.com:acme/api");
    expect(await b.recall("b/later", "fact")).toEqual(["Fact one of api."]);
    await b.remember("b/later", "A last fact.");
    await sync(laptops[1], laptops[0]);
    expect(await a.recall("a/api", "fact")).toEqual(["A last fact.", "Fact one of api."]);
  });
});
