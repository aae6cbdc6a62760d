import { FULL_GRANT } from "@keelson/core-contracts";
import { describe, expect, it } from "vitest";
import { contractEngines } from "../support/engines.ts";
import { anEvent, Counted, collect, openStores } from "../support/stores.ts";

describe.each(contractEngines)("querying on $name", (engine) => {
  it("filters by time, type, stream, project and correlation", async () => {
    const { add, payloads } = await openStores(engine);
    await add(
      anEvent("late", { time: 30, correlationId: "c" }),
      anEvent("early", { time: 0 }),
      anEvent({ n: 1 }, { time: 20, stream: "t", correlationId: "c" }, Counted),
      anEvent("elsewhere", { time: 25, project: "q", stream: "u" }),
    );

    expect(await payloads()).toEqual(["early", { n: 1 }, "elsewhere", "late"]);
    expect(await payloads({ since: 20, before: 30 })).toEqual([{ n: 1 }, "elsewhere"]);
    expect(await payloads({ before: 0 })).toEqual([]);
    expect(await payloads({ types: [Counted.type] })).toEqual([{ n: 1 }]);
    expect(await payloads({ types: [] })).toEqual([]);
    expect(await payloads({ stream: "s" })).toEqual(["late", "early"]);
    expect(await payloads({ project: "q" })).toEqual(["elsewhere"]);
    expect(await payloads({ correlationId: "c", order: "newest" })).toEqual(["late", { n: 1 }]);
  });

  it("walks causes up and down, across streams", async () => {
    const { add, payloads } = await openStores(engine);
    const [root] = await add(anEvent("root"), anEvent("unrelated"));
    const [left] = await add(
      anEvent("left", { causeId: root.id, stream: "t" }),
      anEvent("right", { causeId: root.id }),
    );
    const [leaf] = await add(anEvent("leaf", { causeId: left.id, stream: "u" }));

    expect(await payloads({ ancestorsOf: leaf.id })).toEqual(["root", "left"]);
    expect(await payloads({ descendantsOf: root.id })).toEqual(["left", "right", "leaf"]);
    expect(await payloads({ ancestorsOf: root.id })).toEqual([]);
  });

  it.each(["oldest", "newest"])(
    "pages through one millisecond exactly, %s first",
    async (order) => {
      const { add, query } = await openStores(engine, { now: () => 7 });
      const numbers = Array.from({ length: 24 }, (_, n) => n);
      await add(...numbers.map((n) => anEvent(n, { stream: `s${n % 5}` })));

      const pages = [await query({ order, limit: 8 })];
      while (pages.at(-1).cursor)
        pages.push(await query({ order, limit: 8, cursor: pages.at(-1).cursor }));

      expect(pages).toHaveLength(3);
      const seen = pages.flatMap(({ items }) => items.map(({ payload }) => payload));
      expect(seen).toEqual(order === "oldest" ? numbers : numbers.toReversed());
    },
  );

  it("finds a type in every project, in order of time", async () => {
    const { add, payloads } = await openStores(engine);
    const types = ["test.noted"];
    expect(await payloads({ types })).toEqual([]);
    await add(
      ...["q", "_system", "p", "q"].map((project, time) =>
        anEvent(time, { project, stream: project, time }),
      ),
    );

    expect(await payloads({ types, since: 1, order: "newest" })).toEqual([3, 2, 1]);
  });

  it("applies the scope before the limit, on every way of reading", async () => {
    const { add, payloads, journal, database } = await openStores(engine);
    const events = await add(
      anEvent("too sensitive", { sensitivity: "private" }),
      anEvent("other project", { project: "q", stream: "t" }),
      anEvent("visible"),
    );
    const scope = { projects: ["p"], sensitivity: "internal" };

    expect(await payloads({ limit: 1 }, scope)).toEqual(["visible"]);
    expect(await payloads({ project: "q" }, scope)).toEqual([]);
    expect(await payloads({}, { ...FULL_GRANT, projects: [] })).toEqual([]);
    expect([
      ...(
        await journal.find(
          database,
          scope,
          events.map(({ id }) => id),
        )
      ).values(),
    ]).toEqual([events[2]]);
    expect(await collect(journal.readStream(database, scope, "s"))).toEqual([events[2]]);
  });

  it.each([{ cursor: "nonsense" }, { limit: 1001 }, { steam: "s" }])(
    "refuses the query %j",
    async (filter) => {
      const { query } = await openStores(engine);

      await expect(query(filter)).rejects.toMatchObject({
        code: "invalid_input",
        message: expect.stringContaining(Object.keys(filter)[0]),
      });
    },
  );
});
