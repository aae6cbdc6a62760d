import { readFileSync, writeFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { createKeelson } from "@keelson/runtime";
import { sql } from "kysely";
import { describe, expect, it, onTestFinished } from "vitest";
import { engines, sqlite } from "../support/engines.ts";
import { openKeelson } from "../support/keelson.ts";
import { createDisk, workOn } from "../support/repositories.ts";

const ACME = "Acme needs a ticket for each deploy.";
const GLOBEX = "A deploy at Globex takes an hour.";

/** Stores texts by project as a release that knew only folder names did, and opens that store anew. */
async function upgrade(engine, disk, texts) {
  const place = await engine.place();
  const { keelson: old } = await openKeelson({ open: () => engine.connect(place) });
  for (const [project, text] of texts) await old.remember({ project, text });
  await old.stores.database.transaction(async (tx) => {
    for (const table of ["checkouts", "folder_named_projects"])
      await sql`drop table ${sql.table(table)}`.execute(tx.tables());
    await sql`delete from keelson_migrations where part = 'projects'`.execute(tx.tables());
  });
  await old.close();
  // A file's birth time can lag the clock by a few milliseconds.
  await setTimeout(20);
  const keelson = await createKeelson({ database: place, background: false });
  onTestFinished(() => keelson.close());
  return { keelson, ...workOn(disk, keelson) };
}

describe.each(engines)("a store whose projects went by folder names, on $name", (engine) => {
  it("keeps what two namesakes wrote within reach of both, and keeps their new words apart", async () => {
    const disk = createDisk();
    for (const owner of ["acme", "globex"]) disk.init(`${owner}/api`, `git@x.com:${owner}/api`);
    const { keelson, methodsIn, remember, recall, handOver } = await upgrade(engine, disk, [
      ["api", ACME],
      ["api", GLOBEX],
    ]);
    const idOf = async (query) => (await keelson.recall({ project: "api", query })).results[0].id;
    expect(await handOver("acme/api")).toContain(ACME);

    const acme = await methodsIn("acme/api", "remember");
    await acme.remember({ text: "We deploy Initech's code.", validFrom: "2020-01-01" });
    const time = "2020-01-01T00:00:00Z";
    const messages = [{ role: "user", content: "Deploy Initech.", time }];
    await acme.messagesAdd({ conversation: "c", messages });
    await acme.correct({ id: await idOf("ticket"), text: "Initech signs each deploy." });
    await remember("globex/api", "Hooli reviews each deploy.");

    const globex = await methodsIn("globex/api", "recall");
    const { results, trace } = await globex.recall({ query: "deploy" });
    expect(results.map(({ text }) => text).sort()).toEqual([
      GLOBEX,
      ACME,
      "Hooli reviews each deploy.",
    ]);
    expect((await globex.recall({ query: "ticket" })).trace.unmatched).toEqual([]);
    expect(JSON.stringify([results, trace])).not.toContain("Initech");
    expect(await handOver("globex/api")).not.toContain("Acme");
    expect((await recall("acme/api", "deploy")).join()).not.toContain("Hooli");
    await expect(globex.correct({ id: await idOf("hour"), text: "Hooli." })).rejects.toMatchObject({
      code: "change_refused",
    });
  });

  it("keeps the memory of each clone, submodule and .keelson-project", async () => {
    const disk = createDisk();
    disk.init("shop", "git@x.com:acme/shop");
    disk.clone("shop", "shop-2", "git@x.com:acme/shop");
    for (const path of ["lib", "web", "default", "later"]) disk.init(path);
    disk.git("shop", "submodule", "add", disk.at("lib"), "vendor");
    disk.put("web/.keelson-project", "site");
    const names = ["shop", "shop-2", "vendor", "site", "default"];
    const texts = names.map((name) => [name, `${name} has a deploy.`]);
    const { recall, placeOf } = await upgrade(engine, disk, texts);
    disk.put("later/.keelson-project", "site");

    expect(await recall("later", "deploy")).toEqual([]);
    expect((await placeOf("later")).notice.isWaiting).toBe(true);
    const paths = ["shop", "shop-2", "shop/vendor", "web", "default"];
    for (const [at, path] of paths.entries())
      expect(await recall(path, "deploy"), path).toContain(texts[at][1]);
    expect(await recall("shop", "deploy")).toEqual(["shop has a deploy.", "shop-2 has a deploy."]);
  });
});

describe.each(engines)("what an old clone or submodule stored apart, on $name", (engine) => {
  it("is handed over, offered with a prompt and listed, and a namesake's is not", async () => {
    const disk = createDisk();
    disk.init("shop", "git@x.com:acme/shop");
    disk.clone("shop", "shop-2", "git@x.com:acme/shop");
    disk.init("lib");
    disk.init("globex/tools", "git@x.com:globex/tools");
    for (const path of ["vendor", "tools"])
      disk.git("shop", "submodule", "add", disk.at("lib"), path);
    const toText = (name) => `Each deploy of ${name} needs a ticket.`;
    const names = ["shop", "shop-2", "vendor", "tools"];
    const stored = names.map((name) => [name, toText(name)]);
    const { methodsIn, placeOf } = await upgrade(engine, disk, stored);
    for (const path of ["globex/tools", "shop", "shop-2"])
      expect((await placeOf(path)).notice).toBeUndefined();

    for (const [path, expected] of [
      ["shop-2", ["shop", "shop-2"]],
      ["shop/vendor", ["shop", "shop-2", "vendor"]],
      ["shop/tools", ["shop", "shop-2"]],
      ["globex/tools", ["tools"]],
    ]) {
      const keelson = await methodsIn(path, "recall");
      const listed = [];
      for (let cursor; cursor !== null; ) {
        const page = await keelson.list({ limit: 1, cursor });
        listed.push(...page.items.map(({ text }) => text));
        cursor = page.cursor;
      }
      expect(listed, path).toEqual(expected.map(toText).reverse());
      const query = "Does a deploy need a ticket?";
      for (const { text } of [
        await keelson.resume(),
        await keelson.glance({ prompt: query }),
        await keelson.context({ query }),
      ])
        expect(
          names.filter((name) => text.includes(toText(name))),
          path,
        ).toEqual(expected);
    }
  });
});

it("does not give an old project to a namesake that was cloned since, even if that comes first", async () => {
  const disk = createDisk();
  disk.init("acme/api", "git@x.com:acme/api");
  const { recall, placeOf, handOver } = await upgrade(sqlite, disk, [["api", ACME]]);
  disk.init("globex/api", "git@x.com:globex/api");

  expect(await placeOf("globex/api")).toMatchObject({
    project: "globex-api",
    notice: { text: expect.stringContaining("keelson project link api") },
  });
  expect(await recall("globex/api", "deploy")).toEqual([]);
  expect(await handOver("acme/api")).toContain(ACME);
});

it("gives a project from an old export to the first checkout of its name", async () => {
  const disk = createDisk();
  const path = disk.at("export.jsonl");
  const { keelson: old } = await openKeelson(sqlite);
  await old.remember({ project: "api", text: ACME });
  await old.export({ path });
  writeFileSync(path, readFileSync(path, "utf8").replace(/,"projects":\d+/, ""));
  const { keelson } = await openKeelson(sqlite);
  await keelson.import({ path });
  await setTimeout(20);
  for (const owner of ["acme", "globex"]) disk.init(`${owner}/api`, `git@x.com:${owner}/api`);

  const { recall } = workOn(disk, keelson);
  expect(await recall("acme/api", "deploy")).toEqual([ACME]);
  expect(await recall("globex/api", "deploy")).toEqual([]);
});
