import { describe, expect, it } from "vitest";
import { engines } from "../support/engines.ts";
import { clockAt, openKeelson, textsOf } from "../support/keelson.ts";

const [EARLIER, TODAY, LATER] = [
  "2020-01-01T00:00:00Z",
  "2026-05-20T12:00:00Z",
  "2036-01-01T00:00:00Z",
];

describe.each(engines)("memory and people when the clock jumps on $name", (engine) => {
  async function open() {
    const clock = clockAt(TODAY);
    return { clock, ...(await openKeelson(engine, { now: clock.now })) };
  }

  it("keeps corrections in the order that they were made, though the clock went back", async () => {
    const { keelson, clock } = await open();
    const { id } = await keelson.remember({ text: "We deploy on Tuesdays." });
    clock.set(EARLIER);
    await keelson.correct({ id, text: "We deploy on Fridays." });
    expect(await textsOf(keelson, "deploy")).toEqual(["We deploy on Fridays."]);

    clock.set("2026-05-21T00:00:00Z");
    expect(await textsOf(keelson, "deploy")).toEqual(["We deploy on Fridays."]);
    expect((await keelson.explain({ id })).history.map(({ action }) => action)).toEqual([
      "create",
      "correct",
    ]);
  });

  it("can still relabel and bring back a memory that was expired before it was written", async () => {
    const { keelson, clock } = await open();
    const { id } = await keelson.remember({ text: "We deploy on Tuesdays." });
    clock.set(EARLIER);
    await keelson.manage({ action: "expire", ids: [id] });
    await keelson.correct({ id, action: "edit", people: ["Ana"] });
    await keelson.review({ action: "accept", ids: [id] });

    expect(await textsOf(keelson, "deploy", { person: "Ana" })).toEqual(["We deploy on Tuesdays."]);
  });

  it("recalls a memory again that lapsed only because the clock ran ahead", async () => {
    const { keelson, clock } = await open();
    await keelson.remember({ text: "The office is shut.", validUntil: "2026-06-01" });
    clock.set(LATER);
    await keelson.scheduleRun({ name: "expiry" });
    expect(await textsOf(keelson, "office")).toEqual([]);

    clock.set(TODAY);
    expect(await textsOf(keelson, "office")).toEqual(["The office is shut."]);
  });

  it("goes on with daily briefs after one was made while the clock ran ahead", async () => {
    const { keelson, clock } = await open();
    for (const [time, text] of [
      [LATER, "Owls hoot."],
      [TODAY, "Cats purr."],
    ]) {
      clock.set(time);
      await keelson.remember({ text });
      await keelson.scheduleRun({ name: "daily-brief" });
    }

    const { reports } = await keelson.reportsList({});
    expect(reports.map(({ until }) => until.slice(0, 4)).sort()).toEqual(["2026", "2036"]);
  });

  it("revives no key that was revoked or replaced when the clock goes back", async () => {
    const { keelson, clock } = await open();
    const [revoked, replaced] = [
      await keelson.keyCreate({ name: "a" }),
      await keelson.keyCreate({ name: "b" }),
    ];
    await keelson.keyRevoke({ id: revoked.id });
    const fresh = await keelson.keyRotate({ id: replaced.id });
    clock.set(EARLIER);

    for (const { key } of [revoked, replaced])
      await expect(keelson.authenticate(key)).rejects.toMatchObject({ code: "key_invalid" });
    expect(await keelson.authenticate(fresh.key)).toMatchObject({ keyId: replaced.id });
  });
});
