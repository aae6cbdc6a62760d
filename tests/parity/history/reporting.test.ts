import { readFileSync } from "node:fs";
import { join } from "node:path";
import { OWNER } from "@keelson/core-contracts";
import { TOKEN, tempFolder } from "@keelson/test-support";
import { describe, expect, it } from "vitest";
import { engines } from "../support/engines.ts";
import { anEvent, MANIFEST, NOW, openShop, placed } from "../support/history.ts";
import { openKeelson, redact, textsOf } from "../support/keelson.ts";

const failure = (promise) =>
  promise.then(
    () => "no failure",
    ({ code, message }) => `${code}: ${message}`,
  );

describe.each(engines)("reporting events on $name", (engine) => {
  it("keeps each version of a schema as it was first registered, and takes a manifest whole or not at all", async () => {
    const { shop, keelson, add } = await openShop(engine);
    const [first] = MANIFEST.schemas;
    const second = { type: first.type, version: 2, schema: { required: ["sku"] } };

    expect((await shop.appsRegister(MANIFEST)).schemas[0].outcome).toBe("unchanged");
    expect(
      await failure(shop.appsRegister({ schemas: [second, { ...first, redacted: [] }] })),
    ).toMatch(/^schema_changed/);
    expect((await keelson.appsList({ app: "shop" })).schemas).toHaveLength(3);

    await shop.appsRegister({ schemas: [second] });
    await add(placed("a"));
    expect(await failure(add(placed("b", {}, { schemaversion: "2" })))).toMatch(
      /required property 'sku'/,
    );
    expect(await failure(add(placed("b", {}, { schemaversion: 3 })))).toMatch(/^schema_unknown/);
  });

  it.each([
    [{ schema: { type: "text" } }, /^schema_invalid/],
    [{ schema: { $ref: "https://example.com/schema" } }, /^schema_invalid/],
    [{ schema: { pattern: "(?=a)" } }, /lookaround/],
    [{ type: "core.user.fact" }, /built in/],
    [{ redacted: ["pasword"], schema: { properties: { password: {} } } }, /do not name/],
    [
      { redacted: ["cvv"], schema: { properties: { card: { properties: { cvv: {} } } } } },
      /whole path/,
    ],
    [{ searchable: ["metod"], schema: { properties: { method: {} } } }, /metod/],
  ])("refuses the schema %j", async (fields, message) => {
    const { shop } = await openShop(engine);
    expect(
      await failure(shop.appsRegister({ schemas: [{ type: "t", schema: {}, ...fields }] })),
    ).toMatch(message);
  });

  it("lets no schema hang it", async () => {
    const { shop, add } = await openShop(engine);
    const twice = (level) => ({ allOf: Array(2).fill({ $ref: `#/$defs/${level + 1}` }) });
    const $defs = {
      ...Array.from({ length: 60 }, (_, level) => twice(level)),
      60: { type: "object" },
    };
    const schemas = {
      pattern: { pattern: "^(a+)+$" },
      doubling: { $defs, $ref: "#/$defs/0" },
      endless: { allOf: [{ $ref: "#" }] },
    };
    await shop.appsRegister({
      schemas: Object.entries(schemas).map(([type, schema]) => ({ type, schema })),
    });

    expect(await failure(add(anEvent("pattern", `${"a".repeat(5000)}!`)))).toMatch(
      /must match pattern/,
    );
    expect(await failure(add(placed("a", { ["k".repeat(600)]: 1 })))).toMatch(/500 characters/);
    expect(await failure(add(anEvent("doubling", {})))).toMatch(/^schema_too_slow/);
    expect(await failure(add(anEvent("endless", {})))).toMatch(/without end/);
    expect(await add(placed("a"))).toMatchObject([{ outcome: "stored" }]);
  });

  it("stores a batch whole or not at all, and an id once", async () => {
    const { add, orders } = await openShop(engine);
    const [a, b] = [placed("a"), placed("b")];
    expect(await failure(add(a, placed(7)))).toBe(
      "event_invalid: events[1]: order.placed: data.order must be string.",
    );
    expect(await failure(add(placed("a", { id: 2 ** 60 })))).toMatch(/kept exactly/);
    expect(await orders()).toEqual([]);

    const outcomes = (await Promise.all([add(a, b, a), add(a)]))
      .flat()
      .map(({ outcome }) => outcome);
    expect(outcomes.sort()).toEqual(["duplicate", "duplicate", "stored", "stored"]);
    expect(await failure(add(placed("c"), { ...a, data: { order: "x" } }))).toMatch(
      /^event_conflict: events\[1\]/,
    );
    await add({ ...a, source: "app://shop/till-2" });
    expect(await orders()).toEqual(["a", "b", "a"]);
  });

  it("keeps writing, reading and asking apart, and each key to its own source", async () => {
    const { keyed, shop, add, keelson } = await openShop(engine);
    await add(
      placed("open"),
      placed("closed", {}, { sensitivity: "private" }),
      placed("apart", {}, { project: "b" }),
      placed("kit's", {}, { enduser: "kit" }),
    );
    const [reader, asker] = await Promise.all(
      ["events:read", "query"].map((one) => keyed({ permissions: [one], projects: ["default"] })),
    );

    for (const refused of [
      shop.eventsSearch(),
      shop.ask({ question: "x" }),
      reader.ask({ question: "x" }),
      reader.eventsAdd({ events: [] }),
      asker.eventsSearch(),
    ].map(failure))
      expect(await refused).toMatch(/^permission_denied/);
    for (const source of ["app://other", "app://shopping", "app://keelson"])
      expect(await failure(add(placed("x", {}, { source })))).toMatch(/^app_denied/);
    expect(await failure(reader.eventsSearch({ project: "b" }))).toMatch(/^scope_denied/);

    const orders = async (as) => (await as.eventsSearch()).events.map(({ data }) => data.order);
    expect(await orders(reader)).toEqual(["kit's", "open"]);
    expect(await orders(keelson.as({ ...OWNER, onBehalfOf: { endUser: "kit" } }))).toEqual([
      "kit's",
    ]);
    expect((await asker.ask({ question: "How many orders were placed?" })).answer).toMatch(
      /^1 event of/,
    );
  });

  it("refuses a citation of what does not exist, and links a cause that does", async () => {
    const { add, found, keelson } = await openShop(engine);
    const fact = (...evidence) => anEvent("core.user.fact", { text: "Likes tea.", evidence });
    const [order, later] = [placed("a"), placed("b")];
    const [{ keelsonid }, elsewhere] = await add(order, placed("c", {}, { project: "b" }));

    for (const id of ["nothing", elsewhere.keelsonid])
      expect(await failure(add(fact(order.id, id)))).toMatch(/^citation_not_found/);
    await add(
      fact(order.id, keelsonid, later.id),
      later,
      placed("d", {}, { causationid: order.id }),
      placed("e", {}, { causationid: "unreported" }),
    );

    for (const cause of [order.id, keelsonid])
      expect(await found({ cause })).toMatchObject([{ data: { order: "d" } }]);
    expect(await found({ cause: "unreported" })).toHaveLength(1);
    const { journal, database } = keelson.stores;
    expect(
      (await journal.query(database, OWNER.grant, { descendantsOf: keelsonid })).items,
    ).toHaveLength(1);
  });

  it("takes back what a search returns, here as duplicates and in another store as the same events", async () => {
    const [here, there] = [await openShop(engine), await openShop(engine)];
    const said = anEvent(
      "core.transcript.user_message",
      { text: "Tea, please.", speaker: "Kit", channel: "web" },
      { sessionid: "s" },
    );
    const extras = {
      subject: "a",
      correlationid: "checkout 7",
      causationid: said.id,
      traceparent: "x",
      retries: 2,
      enduser: "kit",
      time: "2026-05-01T10:00:00.123456+02:00",
    };
    await here.add(
      said,
      placed(
        "a",
        { card: { number: 4111 }, note: `Use ${TOKEN}`, password: "hunter2hunter2" },
        extras,
      ),
      anEvent("core.user.fact", { text: "Likes tea.", evidence: [said.id] }),
      anEvent("order.cancelled"),
    );

    const events = await here.found();
    expect(events.at(-1)).toMatchObject({
      ...extras,
      time: "2026-05-01T08:00:00.123Z",
      recordedtime: NOW,
      data: { card: { number: "[redacted]" } },
    });
    expect((await here.add(...events)).map(({ outcome }) => outcome)).toEqual(
      Array(4).fill("duplicate"),
    );
    await there.add(...events.toReversed());
    expect(await there.found()).toEqual(events);
    expect(JSON.stringify(events)).not.toMatch(new RegExp(`${TOKEN}|:4111|hunter2`));
    expect(await textsOf(there.keelson, "tea")).toEqual(["Tea, please."]);
  });

  it("is reached by redaction, and found again after a rebuild and in a loaded export", async () => {
    const { add, keelson, orders } = await openShop(engine);
    await add(
      placed("a", { note: "Ring Zanzibar twice", by: { Zanzibar: true }, total: 5551234567 }),
      placed("z"),
      placed("b", { note: "quince" }, { enduser: "kit" }),
      placed("c", { note: "quince" }, { sessionid: "s" }),
    );
    await redact(keelson, { text: "Zanzibar" });
    await redact(keelson, { text: "5551234567" });
    await redact(keelson, { endUser: "kit" });
    await redact(keelson, { conversation: "s" });

    const { path } = await keelson.export({ path: join(tempFolder(), "export.jsonl") });
    expect(readFileSync(path, "utf8")).not.toMatch(/zanzibar|quince|5551234567/i);
    const { keelson: loaded } = await openKeelson(engine);
    await loaded.import({ path });
    expect([
      await orders({ words: "zanzibar" }),
      await orders({ words: "ring" }),
      await orders(),
    ]).toEqual([[], ["a"], ["z", "a"]]);
    await keelson.reindex();
    for (const store of [keelson, loaded])
      expect((await store.eventsCount({ words: "ring" })).count).toBe(1);
    expect((await keelson.verify()).ok).toBe(true);
  });
});
