import { OWNER } from "@keelson/core-contracts";
import { describe, expect, it } from "vitest";
import { engines, sqlite } from "../support/engines.ts";
import { clockAt, openKeelson } from "../support/keelson.ts";
import { openProduction } from "../support/production.ts";
import { openWorkshop } from "../support/workflows.ts";

const DAY = 86_400;

describe.each(engines)("once a clock that was far ahead is put right, on $name", (engine) => {
  it("what was issued to sign in has ended", async () => {
    const clock = clockAt("2036-05-01T00:00:00Z");
    const { sessions } = (await openKeelson(engine, { now: clock.now })).keelson.host;
    const [link, session] = [await sessions.link(OWNER), await sessions.open(OWNER)];
    clock.set("2036-04-30T23:59:00Z");
    expect(await sessions.findCaller(session)).toMatchObject({ entityId: "owner" });

    clock.set("2026-05-01T00:00:00Z");
    expect(await sessions.findCaller(session)).toBeUndefined();
    await expect(sessions.open(link.token)).rejects.toMatchObject({ code: "link_invalid" });
  });

  it("findings and forecasts go by the real days", async () => {
    const { keelson, run, later } = await openWorkshop(engine);
    later(3650 * DAY);
    for (let call = 0; call < 10; call += 1) await run([{ call: "flaky", with: { failures: 99 } }]);
    await keelson.scheduleRun({ name: "readings" });
    expect((await keelson.status()).findings).toMatchObject([{ subject: "flaky" }]);

    later(-3650 * DAY);
    for (let day = 0; day < 3; day += 1) {
      later(DAY);
      await keelson.scheduleRun({ name: "readings" });
    }
    const { findings, forecasts } = await keelson.status();
    expect([findings, forecasts[0].type]).toEqual([[], "prediction"]);
  });
});

it("rolls back a regression in what was promoted while the clock was far ahead", {
  timeout: 180_000,
}, async () => {
  let isBroken = false;
  const changes = (answer) => (isBroken ? "I am lost." : answer);
  const { keelson, proposeMacro, promote, serveMany, clock } = await openProduction(sqlite, {
    changes,
  });
  clock.set("2036-05-01T00:00:00Z");
  const { id, stage } = await promote((await proposeMacro()).id);
  expect(stage).toBe("production");
  await serveMany(30);

  clock.set("2026-05-01T00:00:00Z");
  isBroken = true;
  await serveMany(6);
  expect((await keelson.promotionAdvance({ id })).moves).toMatchObject([{ stage: "rolled_back" }]);
});

it("measures no route as quicker than at once, or as slower than a failure", async () => {
  let time = Date.parse("2026-05-01T00:00:00Z");
  const model = Object.entries({ first: DAY, second: -DAY }).map(([name, jump]) => ({
    name,
    async complete() {
      time += 1000 * jump;
      return { text: "OK", calls: [], cutOff: false };
    },
  }));
  const { keelson } = await openKeelson(sqlite, { model, now: () => time });
  const { evidence } = await keelson.promotionPropose({
    kind: "routes",
    name: "models",
    order: ["second"],
  });
  expect(evidence[1].says).toMatchObject({ before: 60, after: 0 });
});
