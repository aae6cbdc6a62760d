import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { OWNER } from "@keelson/core-contracts";
import { definePolicy, scriptedEngine } from "@keelson/runtime";
import { tempFolder } from "@keelson/test-support";
import { describe, expect, it } from "vitest";
import { contractEngines } from "../support/engines.ts";
import { anEvent, daysAgo, NOW, openShop, placed } from "../support/history.ts";
import { clockAt, openKeelson, redact, textsOf } from "../support/keelson.ts";

const old = { time: daysAgo(40) };
const said = (text, more) => anEvent("core.transcript.user_message", { text }, { ...old, ...more });
const segmentsOf = ({ stores }) =>
  stores.database.tables().selectFrom("event_segments").selectAll().execute();
const unpacked = async (keelson) =>
  (await segmentsOf(keelson)).map(({ packed }) => gunzipSync(Buffer.from(packed, "base64"))).join();

describe.each(contractEngines)("retention on $name", (engine) => {
  it("erases what is old by its type's rule, keeps what is cited, and still verifies", async () => {
    const retention = [
      { type: "order.cancelled", action: "keep" },
      { type: "order.*", app: "shop", days: 30, action: "erase" },
      { type: "core.transcript.*", days: 30, action: "erase" },
    ];
    const { add, keelson, orders } = await openShop(engine, { retention });
    const [gone, cited] = [placed("gone", {}, old), placed("cited", {}, old)];
    const [{ keelsonid }] = await add(
      said("Tea is at five."),
      said("Tea was cold."),
      gone,
      cited,
      placed("gone too", {}, old),
      placed("new"),
      anEvent("order.cancelled", { order: "ruled" }, old),
    );
    await add(anEvent("core.user.fact", { text: "Orders.", evidence: [cited.id] }));
    await keelson.remember({ text: "Five o'clock is the hour.", sources: [keelsonid] });

    const counted = [
      { type: "app/shop/order.placed", events: 2, kept: 1 },
      { type: "core.transcript.user_message", events: 1, kept: 1 },
    ];
    expect((await keelson.retentionApply({ dryRun: true })).types).toMatchObject(counted);
    expect((await keelson.retentionApply()).types).toMatchObject(counted);
    expect(await add(gone)).toMatchObject([{ outcome: "duplicate" }]);
    expect(await orders({ family: "order" })).toEqual(["new", "ruled", "cited"]);
    expect((await keelson.eventsCount({ family: "order" })).count).toBe(3);
    expect((await keelson.ask({ question: "How many orders were placed?" })).answer).toMatch(
      /^2 events.*Retention erases/,
    );
    expect(await textsOf(keelson, "tea")).toEqual(["Tea is at five."]);
    expect((await keelson.verify()).problems).toEqual([]);

    const { database } = keelson.stores;
    const [{ keelsonid: between }] = await add(cited);
    await database.transaction((tx) =>
      tx.tables().deleteFrom("event_payloads").where("event_id", "=", between).execute(),
    );
    expect((await keelson.verify()).problems).toMatchObject([{ kind: "removed", record: between }]);
  });

  it("keeps unfinished runs, waiting holds, memories and keys, whatever the rule", async () => {
    const clock = clockAt("2026-01-01T00:00:00Z");
    const { keelson, keyed } = await openKeelson(engine, {
      now: clock.now,
      retention: [{ type: "*", days: 1, action: "erase" }],
      model: scriptedEngine([{ text: "Done." }]),
      policy: definePolicy({ version: 1, unlisted: "ask" }),
    });
    const talk = (conversation) =>
      keelson.gate.conversation(OWNER, { entrance: "test", conversation });
    const holder = await keyed({});
    await keelson.remember({ text: "We deploy on Tuesdays." });
    await keelson.run({ task: "finished" });
    for (const name of ["idle", "active", "held"]) await talk(name).hear("user", name);
    await talk("held").judge({ id: "1", name: "send", arguments: "{}" });
    const { journal, database } = keelson.stores;
    const type = (name) => journal.events.find((one) => one.type === name);
    const crashed = { project: "default", stream: "run_crashed", actor: "owner", origin: "user" };
    await database.transaction((tx) =>
      journal.append(tx, [
        { ...crashed, type: type("run.started"), payload: { model: "m" } },
        {
          ...crashed,
          type: type("core.transcript.user_message"),
          payload: { text: "crashed", recallable: false },
        },
      ]),
    );
    clock.set("2026-01-04T00:00:00Z");
    await talk("active").hear("user", "again");

    await keelson.retentionApply();
    expect((await keelson.runsList()).runs.map(({ task }) => task)).toEqual([
      "crashed",
      "held",
      "active",
      undefined,
      undefined,
    ]);
    expect(await textsOf(holder, "deploy")).toHaveLength(1);
    const { id } = (await keelson.runsList()).runs.at(-1);
    expect((await keelson.runsShow({ id })).status).toBe("completed");
    expect((await keelson.verify()).problems).toEqual([]);
  });

  it("archives payloads so that they are still read, verified, exported and redacted, and restores them", async () => {
    const { add, keelson, found } = await openShop(engine, {
      retention: [{ type: "*", days: 30, action: "archive" }],
    });
    const events = Array.from({ length: 50 }, (_, at) =>
      placed(`o${at}`, { note: at === 7 ? "Ring Zanzibar" : "Leave it at the door." }, old),
    );
    await add(...events, said("I like quince.", { enduser: "kit" }), said("Tea is at five."));
    const before = await found({ limit: 100 });

    await keelson.retentionApply();
    expect((await keelson.retentionApply()).types).toEqual([]);
    const { segments } = await keelson.archiveList();
    expect(segments.map(({ events }) => events).sort()).toEqual([2, 50]);
    expect(await found({ limit: 100 })).toEqual(before);
    expect(await add(events[0])).toMatchObject([{ outcome: "duplicate" }]);
    await expect(add({ ...events[0], data: { order: "x" } })).rejects.toMatchObject({
      code: "event_conflict",
    });

    const { keelson: loaded } = await openKeelson(engine);
    await loaded.import(
      await keelson
        .export({ path: join(tempFolder(), "export.jsonl") })
        .then(({ path }) => ({ path })),
    );
    expect(await textsOf(loaded, "tea")).toEqual(["Tea is at five."]);

    expect(await unpacked(keelson)).toMatch(/Zanzibar.*quince|quince.*Zanzibar/);
    await redact(keelson, { text: "Zanzibar" });
    await redact(keelson, { endUser: "kit" });
    expect(await unpacked(keelson)).not.toMatch(/Zanzibar|quince/);
    expect((await keelson.verify()).problems).toEqual([]);

    expect(await keelson.archiveRestore()).toEqual({ events: 50 });
    expect([await segmentsOf(keelson), (await found({ limit: 100 })).length]).toEqual([[], 51]);
    expect((await keelson.verify()).problems).toEqual([]);

    await loaded.stores.database.transaction((tx) =>
      tx.tables().updateTable("event_segments").set({ packed: "AAAA" }).execute(),
    );
    expect((await loaded.verify()).ok).toBe(false);
    await expect(redact(loaded, { text: "Zanzibar" })).rejects.toMatchObject({
      code: "segment_damaged",
    });
  });

  it("applies the rules by itself, within six hours", async () => {
    const clock = clockAt(NOW);
    const retention = [{ type: "*", days: 30, action: "erase" }];
    const { add, keelson } = await openShop(engine, {
      retention,
      background: true,
      now: clock.now,
    });
    await add(placed("a", {}, old));
    const patiently = { timeout: 20_000 };
    await expect
      .poll(async () => (await keelson.stores.jobs.recurring()).length, patiently)
      .toBeGreaterThan(0);

    expect((await keelson.eventsCount()).count).toBe(1);
    clock.set(daysAgo(-0.26));
    await expect.poll(async () => (await keelson.eventsCount()).count, patiently).toBe(0);
  });
});
