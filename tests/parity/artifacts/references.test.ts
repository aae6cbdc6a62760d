import { FULL_GRANT } from "@keelson/core-contracts";
import { describe, expect, it } from "vitest";
import { contractEngines, hasServer, postgres } from "../support/engines.ts";
import { gate } from "../support/gate.ts";
import { anEvent, collect, openStores } from "../support/stores.ts";

const retired = { status: "retired" };

async function open(engine, options) {
  const stores = await openStores(engine, options);
  const { artifacts, database } = stores;
  return {
    ...stores,
    sweep: async (given) =>
      (await database.transaction((tx) => artifacts.collect(tx, given))).map(({ id }) => id),
    problems: async () => (await artifacts.part.verify(database)).problems,
  };
}

describe.each(contractEngines)("artifact references on $name", (engine) => {
  it("collects only what is retired and has no holder", async () => {
    const { add, store, sweep, artifacts, database } = await open(engine);
    await store("live", "x");
    await store("garbage", "x", { ...retired, capabilities: ["c"] });
    const [parent, used, cited] = [
      await store("parent", "x", retired),
      await store("used", "x", retired),
      await store("cited", "x", retired),
    ];
    await store("child", "x", { parents: [parent], uses: [used] });
    const [event] = await add(anEvent(1, { artifacts: [cited] }));

    expect(await sweep()).toEqual(["garbage"]);
    expect(await artifacts.holdersOf(database, used)).toEqual(["child@1.0.0"]);
    expect(await artifacts.holdersOf(database, cited)).toEqual([event.id]);
    const left = (await collect(artifacts.part.dump(database))).filter(
      ({ row }) => row.id === "garbage",
    );
    expect(left.map(({ table }) => table)).toEqual(["artifacts"]);
  });

  it("collects a whole line once the event that held it is erased", async () => {
    const { add, store, sweep, erase, journal, problems } = await open(engine);
    const root = await store("root", "x", retired);
    const leaf = await store("leaf", "x", { ...retired, parents: [root] });
    const [event] = await add(anEvent(1, { artifacts: [leaf] }));
    expect(await sweep()).toEqual([]);

    await erase(journal.part, event.id);
    expect(await sweep()).toEqual(["leaf", "root"]);
    expect(await problems()).toEqual([]);
  });

  it("spares recent versions, and never gives out a collected version's number again", async () => {
    const { store, sweep } = await open(engine, { now: () => 100 });
    await store("a", "x", retired);

    expect(await sweep({ before: 100 })).toEqual([]);
    expect(await sweep({ before: 101 })).toEqual(["a"]);
    expect((await store("a", "y")).version).toBe("1.1.0");
  });

  it("refuses a reference into another project", async () => {
    const { add, store } = await open(engine);
    const foreign = await store("foreign", "x", { project: "q" });

    await expect(add(anEvent(1, { artifacts: [foreign] }))).rejects.toMatchObject({
      code: "artifact_not_found",
    });
  });

  it("erases every version's body, and keeps tombstones that still verify", async () => {
    const { store, erase, sweep, problems, artifacts, database } = await open(engine);
    const first = await store("a", "swordfish", retired);
    await store("a", "swordfish 2");
    await store("child", "x", { parents: [first] });

    expect(await erase(artifacts.part, "a", "unknown")).toEqual(["a"]);
    expect(await sweep()).toEqual([]);
    expect(await artifacts.get(database, FULL_GRANT, "a", "1.0.0")).toEqual({
      ...first,
      status: "redacted",
      body: undefined,
    });
    expect(JSON.stringify(await collect(artifacts.part.dump(database)))).not.toContain("swordfish");
    expect(await problems()).toEqual([]);
  });

  it.each([
    ["altered", `update artifact_bodies set body = '{"text":"forged"}' where id = 'a'`],
    ["altered", "update artifact_versions set sensitivity = 'public' where id = 'a'"],
    ["removed", "delete from artifact_bodies where id = 'a'"],
    ["removed", "delete from artifact_versions where id = 'a'"],
  ])("finds a version %s by: %s", async (kind, statement) => {
    const { add, store, raw, problems } = await open(engine);
    await add(anEvent(1, { artifacts: [await store("a", "x")] }));
    await raw(statement);

    expect(await problems()).toMatchObject([{ kind, record: "a" }]);
  });
});

it.runIf(hasServer)(
  "does not collect a version that an open transaction has just referred to",
  async () => {
    const { store, sweep, problems, journal, database } = await open(postgres);
    const artifact = await store("a", "x", retired);
    const slow = gate();
    const citing = database.transaction((tx) =>
      journal.append(tx, [anEvent(1, { artifacts: [artifact] })]).then(slow.wait),
    );
    await slow.reached;

    expect(await sweep()).toEqual([]);
    slow.open();
    await citing;
    expect(await problems()).toEqual([]);
  },
);
