import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { contractEngines, sqlite } from "../support/engines.ts";
import { anEvent, daysAgo, NOW, openShop, placed } from "../support/history.ts";

const maybe = (...values) => fc.option(fc.constantFrom(...values), { nil: undefined, freq: 2 });

describe.each(contractEngines)("searching events on $name", (engine) => {
  it("pages and counts exactly what a plain filter of the events finds", async () => {
    const { add, keelson } = await openShop(engine);
    const events = fc
      .sample(
        fc.tuple(
          fc.nat(5),
          fc.nat(2),
          fc.boolean(),
          maybe("s1", "s2"),
          fc.shuffledSubarray(["red", "tea", "pot"]),
        ),
        { numRuns: 300, seed: 1 },
      )
      .map(([days, total, isPlaced, sessionid, words]) =>
        anEvent(
          isPlaced ? "order.placed" : "order.cancelled",
          { order: "o", total, note: words.join(" ") },
          { time: daysAgo(days), sessionid },
        ),
      );
    await add(...events);
    const filters = fc.record({
      type: maybe("order.placed"),
      session: maybe("s1"),
      since: maybe(daysAgo(3)),
      until: maybe(daysAgo(1)),
      fields: maybe({ total: 1 }, { total: "2" }),
      words: maybe("Teas", "pot red"),
      phrase: maybe("red tea"),
      regex: maybe("^pot"),
    });

    const property = fc.asyncProperty(
      filters,
      fc.constantFrom("newest", "oldest"),
      async (filter, order) => {
        const {
          type,
          session,
          since = "",
          until = NOW,
          fields,
          words = "",
          phrase = "",
          regex = "",
        } = filter;
        const wanted = events
          .filter(({ time, sessionid, data: { total, note }, ...event }) =>
            [
              event.type === (type ?? event.type),
              sessionid === (session ?? sessionid),
              time >= since,
              time <= until,
              total === Number(fields?.total ?? total),
              words
                .toLowerCase()
                .split(" ")
                .every((word) => note.includes(word.slice(0, 3))),
              note.includes(phrase),
              new RegExp(regex).test(note),
            ].every(Boolean),
          )
          .sort((a, b) => a.time.localeCompare(b.time))
          .map(({ id }) => id);

        const found = [];
        for (let cursor; cursor !== null; ) {
          const page = await keelson.eventsSearch({ ...filter, order, limit: 40, cursor });
          found.push(...page.events.map(({ id }) => id));
          ({ cursor } = page);
        }
        expect(found).toEqual(order === "oldest" ? wanted : wanted.toReversed());
        expect(await keelson.eventsCount(filter)).toMatchObject({
          count: wanted.length,
          partial: false,
        });
      },
    );
    await fc.assert(property, { numRuns: 60 });
  });

  it("finds by app, family, correlation, subject, a long value and a value in a list, and refuses what it cannot tell", async () => {
    const { add, orders, keelson, keyed } = await openShop(engine);
    const long = "x".repeat(5000);
    await add(
      placed(
        "a",
        { items: [{ sku: "p" }, { sku: "q" }], note: `${long}1` },
        { correlationid: "c 1", subject: "东京" },
      ),
      placed("b", { note: `${long}2`, hidden: "plum" }),
    );
    await (await keyed({ name: "ops" })).eventsAdd({
      events: [
        anEvent("core.operation.error", { message: "No.", order: "c" }, { source: "app://ops" }),
      ],
    });

    for (const filter of [
      { correlation: "c 1" },
      { subject: "东京" },
      { words: "东京" },
      { fields: { "items.sku": "q" } },
      { fields: { note: `${long}1` } },
    ])
      expect(await orders(filter)).toEqual(["a"]);
    expect([
      await orders({ family: "order" }),
      await orders({ family: "core" }),
      await orders({ app: "ops" }),
      await orders({ words: "plum" }),
    ]).toEqual([["b", "a"], ["c"], ["c"], []]);
    for (const [filter, message] of [
      [{ type: "order.placed", fields: { hidden: "plum" } }, /hidden is not searchable/],
      [{ fields: { "card.number": 1 } }, /not searchable/],
      [{ regex: "(a)\\1" }, /RE2/],
      [{ words: "?!" }, /must have a word/],
      [{ since: "yesterday" }, /ISO/],
      [{ cursor: "x" }, /earlier page/],
    ])
      await expect(keelson.eventsSearch(filter)).rejects.toThrow(message);
  });

  it("groups by type, by a field, and by the days of a zone", async () => {
    const { add, keelson } = await openShop(engine);
    await add(
      placed("a", { total: 1 }, { time: "2026-05-01T18:29:00Z" }),
      placed("b", { total: 1 }, { time: "2026-05-01T18:31:00Z" }),
      anEvent("order.cancelled", {}, { time: "2026-05-02T10:00:00Z" }),
    );
    const groups = async (by) =>
      (await keelson.eventsCount({ by, timeZone: "Asia/Kolkata" })).groups.map(Object.values);

    expect(await groups("type")).toEqual([
      ["order.placed", 2],
      ["order.cancelled", 1],
    ]);
    expect(await groups("data.total")).toEqual([
      ["1", 2],
      [null, 1],
    ]);
    expect(await groups("day")).toEqual([
      ["2026-05-01", 1],
      ["2026-05-02", 2],
    ]);
  });

  it("shows Keelson's own events only under its name, and not to a narrowed key", async () => {
    const { add, keelson, keyed, found } = await openShop(engine);
    const order = placed("a");
    await add(order);
    await keelson.remember({ text: "We deploy on Tuesdays." });
    const [own] = await found({ app: "keelson", family: "memory", fields: { status: "active" } });

    expect([own.type, (await found()).length]).toEqual(["memory.written", 1]);
    expect((await keelson.eventsShow({ id: order.id })).event.data).toEqual(order.data);
    const narrowed = await keyed({ profile: "auditor", domains: ["code"] });
    await expect(narrowed.eventsShow({ id: own.keelsonid })).rejects.toMatchObject({
      code: "scope_denied",
    });
    await expect(narrowed.eventsSearch({ app: "keelson" })).rejects.toMatchObject({
      code: "scope_denied",
    });
  });

  it("feeds what matches in the order of storing, whenever it happened", async () => {
    const { add, keelson } = await openShop(engine);
    await add(placed("before"));
    let { cursor } = await keelson.eventsFeed();
    await add(
      placed("a", { note: "tea" }),
      placed("b"),
      placed("c", { note: "tea" }, { time: daysAgo(9) }),
      placed("d", { note: "tea" }, { project: "b" }),
    );

    const seen = [];
    await expect
      .poll(
        async () => {
          const page = await keelson.eventsFeed({ words: "tea", after: cursor });
          ({ cursor } = page);
          seen.push(...page.events.map(({ event }) => event.data.order));
          return seen.filter((order) => order !== "before");
        },
        { timeout: 20_000 },
      )
      .toEqual(["a", "c"]);
  });
});

it("stops a pattern at its bound on candidates, and goes on from there", async () => {
  const { add, keelson } = await openShop(sqlite);
  await add(placed("needle"));
  for (let batch = 0; batch < 10; batch += 1)
    await add(...Array.from({ length: 1000 }, () => placed("hay")));

  const first = await keelson.eventsSearch({ regex: "^ne+dle$" });
  expect(first).toMatchObject({ events: [], partial: true });
  let page = first;
  while (page.partial)
    page = await keelson.eventsSearch({ regex: "^ne+dle$", cursor: page.cursor });
  expect(page).toMatchObject({ events: [{ data: { order: "needle" } }], cursor: null });
});
