import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { tempFolder } from "@keelson/test-support";
import { sql } from "kysely";
import { describe, expect, it } from "vitest";
import { contractEngines, postgres, sqlite } from "../support/engines.ts";
import { openKeelson } from "../support/keelson.ts";
import { shopAt } from "./shop.js";

const releases = readdirSync(import.meta.dirname, { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => name);

describe.each(releases)("what release %s stored", (release) => {
  const read = (file) => gunzipSync(readFileSync(join(import.meta.dirname, release, `${file}.gz`)));
  function unpacked(file) {
    const path = join(tempFolder(), file);
    writeFileSync(path, read(file));
    return path;
  }

  async function open(database) {
    const { config, done } = shopAt("2026-05-01T12:10:00Z");
    return { done, ...(await openKeelson({ open: () => database }, config)) };
  }

  async function expectWhole({ keelson, done }, writtenOn) {
    const { answers, key, revokedKey, waitingRun, written } = JSON.parse(read(`${writtenOn}.json`));
    // A later release may say more, and nothing less.
    for (const { method, input, output } of answers)
      expect(await keelson[method](input), method).toMatchObject(output);

    const holder = keelson.as(await keelson.authenticate(key));
    for (const [query, text] of [
      ["deploy", "We deploy on Tuesdays."],
      ["倉庫", "The depot is in Tromsø. 倉庫"],
      ["safe", expect.stringMatching(/The safe's word is █+/)],
    ])
      expect((await holder.recall({ query })).results[0].text).toEqual(text);
    await expect(keelson.authenticate(revokedKey)).rejects.toMatchObject({ code: "key_invalid" });
    expect((await keelson.eventsSearch({ fields: { order: "A2" } })).events).toHaveLength(1);
    expect((await keelson.scheduleList()).schedules).toContainEqual(
      expect.objectContaining({ name: "yearly", cron: "0 0 1 1 *" }),
    );

    const { items } = await keelson.inbox();
    await keelson.approve({ id: items.find(({ kind }) => kind === "question").id });
    expect(await keelson.workflowResume({ id: waitingRun })).toMatchObject({
      status: "completed",
      answer: "42",
    });
    expect(done).toEqual(["refund second"]);
    expect(await keelson.remember({ text: "Prices are in cents." })).toMatchObject({
      id: written.id,
    });
    await keelson.learn();
    expect((await keelson.verify()).ok).toBe(true);
  }

  it("opens whole from its SQLite file", async () => {
    await expectWhole(await open(unpacked("sqlite.db")), "sqlite");
  });

  it("answers a retry of a request that it answered", async () => {
    const { keelson } = await open(unpacked("sqlite.db"));
    expect(
      await keelson.remember({ text: "Prices are in cents." }, { idempotencyKey: "k1" }),
    ).toEqual(JSON.parse(read("sqlite.json")).written);
  });

  it(`opens whole from its tables on ${postgres.name}`, async () => {
    const database = await postgres.open();
    await database.transaction(async (tx) => {
      // A dump of one schema leaves out the extension that its vector index needs.
      await sql`create extension if not exists vector schema public`.execute(tx.tables());
      for (const statement of read("postgres.sql").toString().split(/;\n/))
        if (statement.trim()) await sql.raw(statement).execute(tx.tables());
    });
    await expectWhole(await open(database), "postgres");
  });

  it.each(contractEngines)("loads whole from its export into $name", async (engine) => {
    const opened = await open(await engine.open());
    await opened.keelson.import({ path: unpacked("export.jsonl") });
    await expectWhole(opened, sqlite.name);
  });
});
