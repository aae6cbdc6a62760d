import { join } from "node:path";
import { modelServer, tempFolder } from "@keelson/test-support";
import { describe, expect, it } from "vitest";
import { engines, sqlite } from "../support/engines.ts";
import { openProxy, user } from "../support/gateway.ts";
import { openKeelson } from "../support/keelson.ts";
import { CANARY, passing } from "../support/production.ts";

/** Two models, which take their time by moving the clock. Each is given how long it takes over a request. */
async function openModels(engine, seconds, local = []) {
  let time = Date.parse("2026-05-01T00:00:00Z");
  const model = Object.keys(seconds).map((name) => ({
    name,
    local: local.includes(name),
    async complete(request) {
      time += 1000 * seconds[name](request);
      return { text: "OK", calls: [], cutOff: false };
    },
  }));
  const { keelson } = await openKeelson(engine, { model, canary: CANARY, now: () => ++time });
  const serve = async () =>
    (await keelson.run({ task: "Say something." }).catch(() => ({ routes: [] }))).routes[0];
  for (let run = 0; run < 10; run += 1) await serve();
  const propose = (more) => keelson.promotionPropose({ kind: "routes", name: "models", ...more });
  const pass = passing(keelson, serve);
  async function promote({ id }) {
    await pass(id, "shadow");
    await keelson.promotionApprove({ id });
    return pass(id, "share");
  }
  return { keelson, serve, propose, promote };
}

describe.each(engines)("a finding about a route on $name", { timeout: 120_000 }, (engine) => {
  it("becomes an order that is measured, canaried and promoted, and that a later one goes back to", async () => {
    const seconds = { big: () => 40, quick: () => 2, third: () => 1 };
    const { keelson, serve, propose, promote } = await openModels(engine, seconds);
    const { findings } = await keelson.status();
    expect(findings).toMatchObject([
      { code: "route_slow", subject: "big", candidate: { order: ["quick", "third", "big"] } },
    ]);

    const first = await propose();
    expect(first.evidence.map(({ says }) => says)).toMatchObject([
      { passed: true },
      { basis: "observed", before: expect.closeTo(40), after: expect.closeTo(2) },
      { live: "none" },
      { sources: findings[0].evidence.examples },
    ]);
    expect(await serve()).toBe("big");
    expect([(await promote(first)).stage, await serve()]).toEqual(["production", "quick"]);

    const second = await propose({ order: ["third"] });
    await promote(second);
    expect([(await keelson.promotionShow({ id: first.id })).stage, await serve()]).toEqual([
      "replaced",
      "third",
    ]);
    await keelson.promotionRollback({ id: second.id });
    expect([(await keelson.promotionShow({ id: first.id })).stage, await serve()]).toEqual([
      "production",
      "quick",
    ]);
  });
});

describe("an order of routes", { timeout: 60_000 }, () => {
  it("is rolled back if what was quick to measure is slow on real requests", async () => {
    const quick = ({ messages }) => (messages.length === 1 ? 1 : 200);
    const { serve, propose, promote } = await openModels(sqlite, { big: () => 40, quick });
    expect([(await promote(await propose())).stage, await serve()]).toEqual(["rolled_back", "big"]);
  });

  it("is rolled back if its runs break off", async () => {
    const quick = ({ messages }) => (messages.length === 1 ? 1 : JSON.parse(""));
    const { propose, promote } = await openModels(sqlite, { big: () => 40, quick });
    expect((await promote(await propose())).stage).toBe("rolled_back");
  });

  it("gives way at once to a change in the configuration", async () => {
    const database = join(tempFolder(), "store.db");
    const engine = { open: () => database };
    const before = await openModels(engine, { big: () => 40, quick: () => 1, own: () => 5 });
    const { id } = await before.promote(await before.propose());

    const { keelson, serve } = await openModels(
      engine,
      { own: () => 5, big: () => 40, quick: () => 1 },
      ["own"],
    );
    expect(await serve()).toBe("own");
    expect((await keelson.promotionAdvance()).moves).toMatchObject([{ id, stage: "withdrawn" }]);
  });

  it("is refused if it measures worse, or would send elsewhere what stays local", async () => {
    const slower = await openModels(sqlite, { big: () => 40, other: () => 50 });
    expect((await slower.propose()).refusals).toMatchObject([{ reason: "worse" }]);
    await expect(slower.propose({ order: ["nope"] })).rejects.toThrow(/nope.*big, other/);

    const { propose } = await openModels(sqlite, { big: () => 40, remote: () => 1 }, ["big"]);
    expect((await propose()).refusals).toMatchObject([{ reason: "widens_permissions" }]);
  });

  it("puts a gateway's provider that fails behind one that works", async () => {
    let time = Date.parse("2026-05-01T00:00:00Z");
    const [down, up] = [
      await modelServer(() => (response) => response.writeHead(503).end()),
      await modelServer(() => ({ text: "OK" })),
    ];
    const providers = Object.entries({ down, up }).map(([name, { baseUrl }]) => ({
      name,
      baseUrl,
      retries: 0,
    }));
    const { keelson, send } = await openProxy(sqlite, [], {
      providers,
      canary: CANARY,
      now: () => ++time,
    });
    async function serve() {
      // Long enough for its circuit to close again.
      time += 60_000;
      await (
        await send("chat/completions", { model: "m", messages: [user(`Hello at ${time}.`)] })
      ).text();
    }
    for (let run = 0; run < 6; run += 1) await serve();
    expect((await keelson.status()).findings).toMatchObject([
      { code: "route_failing", evidence: { count: 6, of: 6 } },
    ]);

    const { id } = await keelson.promotionPropose({ kind: "routes", name: "providers" });
    const pass = passing(keelson, serve);
    await pass(id, "shadow");
    await keelson.promotionApprove({ id });
    expect((await pass(id, "share")).stage).toBe("production");
    const tried = down.requests.length;
    await serve();
    expect(down.requests).toHaveLength(tried);

    // Its control never had a good run, and it is still held to its own.
    up.stop();
    for (let run = 0; run < 6; run += 1) await serve();
    expect((await keelson.promotionAdvance()).moves).toMatchObject([{ stage: "rolled_back" }]);
  });
});
