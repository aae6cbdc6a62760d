import { migrate } from "@keelson/database";
import { sql } from "kysely";
import { describe, expect, it } from "vitest";
import { canRace, contractEngines, hasServer, postgres } from "../support/engines.ts";
import { gate } from "../support/gate.ts";
import { anEvent, Counted, collect, openStores } from "../support/stores.ts";

function listener(fields = {}) {
  const seen = [];
  const handle = async (_, events) => void seen.push(...events.map(({ payload }) => payload));
  return { seen, name: "listener", handle, ...fields };
}

/** Keeps the sum of the counted events, times `factor`, in a table of its own. */
const total = (version, factor) => ({
  name: "total",
  version,
  types: [Counted.type],
  reset: (tx) => sql`update total set n = 0`.execute(tx.tables()),
  async handle(tx, events) {
    for (const { payload } of events)
      await sql`update total set n = n + ${payload.n * factor}`.execute(tx.tables());
  },
});

async function withTotal(engine, numbers) {
  const stores = await openStores(engine);
  await stores.raw("create table total as select 0 as n");
  await stores.add(anEvent("ignored"), ...numbers.map((n) => anEvent({ n }, {}, Counted)));
  return { ...stores, sum: async () => (await stores.raw("select n from total"))[0].n };
}

describe.each(contractEngines)("following on $name", (engine) => {
  it("hands over every event once, in order, and resumes where it stopped", async () => {
    const { add, journal, database } = await openStores(engine);
    const follower = listener();
    const numbers = Array.from({ length: 1100 }, (_, n) => n);
    expect(await journal.catchUp(database, follower)).toBe(0);

    await add(...numbers.slice(0, 1050).map((n) => anEvent(n, { stream: `s${n % 3}`, time: -n })));
    expect(await journal.catchUp(database, follower)).toBe(1050);
    await add(...numbers.slice(1050).map((n) => anEvent(n)));
    expect(await journal.catchUp(database, follower)).toBe(50);

    expect(follower.seen).toEqual(numbers);
  });

  it("offers events again after a failure, with what it had written rolled back", async () => {
    const { journal, database, sum } = await withTotal(engine, [1, 2]);
    const failing = {
      ...total(1, 1),
      handle: (tx, events) =>
        total(1, 1)
          .handle(tx, events)
          .then(() => Promise.reject(new Error("Crash."))),
    };

    await expect(journal.catchUp(database, failing)).rejects.toThrow("Crash.");
    await journal.catchUp(database, total(1, 1));
    expect(await sum()).toBe(3);
  });

  it("rebuilds a projection on request", async () => {
    const { journal, database, raw, sum } = await withTotal(engine, [1, 2]);
    await journal.catchUp(database, total(1, 1));
    await raw("update total set n = 99");

    expect(await journal.rebuild(database, total(1, 1))).toBe(2);
    expect(await sum()).toBe(3);
  });

  it("rebuilds a projection whose version rose, and keeps the older one from touching it", async () => {
    const { add, journal, database, sum } = await withTotal(engine, [1, 2]);
    await journal.catchUp(database, total(1, 1));
    await journal.catchUp(database, total(2, 10));
    expect(await sum()).toBe(30);

    await add(anEvent({ n: 4 }, {}, Counted));
    expect(await journal.catchUp(database, total(1, 1))).toBe(0);
    await journal.catchUp(database, total(2, 10));
    expect(await sum()).toBe(70);
  });

  it("skips nothing after a restore into a server with lower transaction ids", async () => {
    const { add, raw, journal, database } = await openStores(engine);
    const follower = listener();
    await add(anEvent("old"));
    await journal.catchUp(database, follower);
    await raw("update events set commit_order = commit_order + 1000000000");

    await migrate(database, [journal.part]);
    await add(anEvent("new", { stream: "t" }));
    await journal.catchUp(database, follower);

    expect(follower.seen).toEqual(["old", "new"]);
  });

  it("exports a follower's position, and not a projection's, whose state stays behind", async () => {
    const { journal, database } = await withTotal(engine, [1]);
    for (const follower of [listener(), total(1, 1)]) await journal.catchUp(database, follower);
    const rows = await collect(journal.part.dump(database));

    expect(rows.filter(({ table }) => table === "event_followers")).toMatchObject([
      { row: { name: "listener" } },
    ]);
  });

  it.runIf(canRace(engine))(
    "applies each event once when one projection runs three times over",
    async () => {
      const { journal, database, sum } = await withTotal(engine, Array(600).fill(1));
      await Promise.all([1, 2, 3].map(() => journal.catchUp(database, total(1, 1))));

      expect(await sum()).toBe(600);
    },
  );
});

describe.runIf(hasServer)("following when Postgres commits out of order", () => {
  it("waits for an earlier event that commits late", async () => {
    const { add, journal, database } = await openStores(postgres);
    const follower = listener();
    const slow = gate();
    const first = database.transaction((tx) =>
      journal.append(tx, [anEvent("slow")]).then(slow.wait),
    );
    await slow.reached;
    await add(anEvent("quick", { stream: "t" }));

    await journal.catchUp(database, follower, AbortSignal.timeout(300));
    expect(follower.seen).toEqual([]);

    slow.open();
    await first;
    await journal.catchUp(database, follower);
    expect(follower.seen).toEqual(["slow", "quick"]);
  });

  it("keeps streams and causes in order when the older transaction appends second", async () => {
    const { add, journal, database } = await openStores(postgres);
    const follower = listener();
    await database.transaction(async (older) => {
      await journal.append(older, [anEvent("unrelated", { stream: "u" })]);
      const [, cause] = await add(anEvent("first"), anEvent("cause", { stream: "c" }));
      await journal.append(older, [
        anEvent("second"),
        anEvent("effect", { stream: "e", causeId: cause.id }),
      ]);
    });

    await journal.catchUp(database, follower);
    expect(follower.seen).toEqual(["unrelated", "first", "cause", "second", "effect"]);
  });
});
