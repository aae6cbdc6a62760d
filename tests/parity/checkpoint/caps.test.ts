import { OWNER } from "@keelson/core-contracts";
import { definePolicy } from "@keelson/runtime";
import { describe, expect, it } from "vitest";
import { canRace, contractEngines } from "../support/engines.ts";
import { clockAt, openKeelson, openRivals, redact } from "../support/keelson.ts";

const policy = definePolicy({
  version: 1,
  tools: {
    "{refund,credit}": {
      effect: "write",
      arguments: { amount: { max: 60 } },
      caps: [
        { sum: "amount", max: 100 },
        { sum: "amount", max: 150, seconds: 3600 },
      ],
    },
    pay: {
      effect: "write",
      verdict: "ask",
      caps: { sum: "amount", max: 9 },
      rate: { calls: 1, seconds: 60 },
    },
    tip: { effect: "write", caps: { sum: "items.amount", max: 0.3 } },
  },
});

function talk(keelson, conversation, endUser = "u1", options = {}) {
  const caller = { ...OWNER, onBehalfOf: { endUser } };
  const own = keelson.gate.conversation(caller, { entrance: "test", conversation, ...options });
  const judge = (name, args) =>
    own.judge({ id: crypto.randomUUID(), name, arguments: JSON.stringify(args) });
  const refund = async (amount, name = "refund") => (await judge(name, { amount })).verdict.reason;
  const ran = (name, args, result) =>
    own.admit({ id: crypto.randomUUID(), name, arguments: JSON.stringify(args) }, result);
  return { judge, refund, ran };
}

describe.each(contractEngines)("a cap on $name", (engine) => {
  async function open() {
    const clock = clockAt("2026-05-08T12:00:00Z");
    return { clock, ...(await openKeelson(engine, { policy, now: clock.now })) };
  }

  it("adds up one conversation's calls of all its entry's tools, and counts none that it denies", async () => {
    const { keelson, clock } = await open();
    const { refund, judge } = talk(keelson, "a");
    await refund(60);
    await refund("25.5", "credit");
    clock.set("2027-05-08T12:00:00Z");

    expect((await judge("refund", { amount: 15 })).message).toContain(
      "14.5 of 100 is left in this conversation",
    );
    expect([await refund(14.5), await refund(0.01)]).toEqual(["rule_allows", "cap_exceeded"]);
    expect(await talk(keelson, "b").refund(60)).toBe("rule_allows");
  });

  it("adds up one end user's conversations, and frees an amount as it ages", async () => {
    const { keelson, clock } = await open();
    for (const [minute, amount] of [10, 60, 60].entries()) {
      clock.set(`2026-05-08T12:0${minute}:00Z`);
      await talk(keelson, `c${minute}`).refund(amount);
    }
    const { refund, judge } = talk(keelson, "last");

    expect((await judge("refund", { amount: 40 })).message).toContain(
      "20 of 150 is left; try again in 3540 s",
    );
    expect(await talk(keelson, "last", "u2").refund(40)).toBe("rule_allows");
    clock.set("2026-05-08T13:00:30Z");
    expect([await refund(40), await refund(30)]).toEqual(["cap_exceeded", "rule_allows"]);
  });

  it("adds decimals exactly, and denies an amount that could never fit", async () => {
    const { judge } = talk((await open()).keelson, "a");
    const tip = async (...amounts) =>
      (await judge("tip", { items: amounts.map((amount) => ({ amount })) })).verdict.reason;

    expect([await tip(1e300), await tip(0.1, 0.2), await tip(1e-9)]).toEqual([
      "cap_exceeded",
      "rule_allows",
      "cap_exceeded",
    ]);
  });

  it("counts a call that a person approves, and holds for them too", async () => {
    const { keelson } = await open();
    const { refund, judge } = talk(keelson, "a");
    for (const amount of [70, 80])
      await keelson.approve({ id: (await judge("refund", { amount })).hold });

    expect([await refund(70), await refund(80)]).toEqual(["person_approved", "cap_exceeded"]);
  });

  it("counts a call that is put to the client's own prompt, once", async () => {
    const { keelson } = await open();
    const { refund, judge } = talk(keelson, "a", "u1", { clientAsks: true });
    const { hold } = await judge("refund", { amount: 70 });

    expect(await refund(80)).toBe("cap_exceeded");
    expect((await keelson.inbox()).items).toMatchObject([{ id: hold }]);
    await keelson.approve({ id: hold });
    expect([await refund(70), await refund(30)]).toEqual(["person_approved", "rule_allows"]);
  });

  it("takes a rate's turn only once such a call is approved", async () => {
    const { keelson } = await open();
    const { refund, judge } = talk(keelson, "a", "u1", { clientAsks: true });
    for (const amount of [1, 2])
      await keelson.approve({ id: (await judge("pay", { amount })).hold });

    expect([await refund(1, "pay"), await refund(2, "pay")]).toEqual([
      "person_approved",
      "rate_exceeded",
    ]);
  });

  it("takes a rate's turn when a yes in the client's prompt has run the call, and then asks no more", async () => {
    const { keelson, clock } = await open();
    const { refund, ran } = talk(keelson, "a", "u1", { clientAsks: true });
    const held = await refund(1, "pay");
    await ran("pay", { amount: 1 }, { value: "The user rejected it.", isError: true });
    expect(await refund(2, "pay")).toBe(held);
    await ran("pay", { amount: 2 }, { value: "Paid.", isError: false });

    expect(await refund(3, "pay")).toBe("rate_exceeded");
    expect((await keelson.inbox()).items).toEqual([]);
    clock.set("2026-05-08T12:01:01Z");
    expect(await refund(3, "pay")).toBe(held);
  });

  it("drops a conversation's sum when that is erased, and keeps the sum over time", async () => {
    const { keelson } = await open();
    for (const conversation of ["a", "b"]) await talk(keelson, conversation).refund(60);
    await redact(keelson, { conversation: "a" });

    const turns = keelson.stores.database.tables().selectFrom("rate_turns").select("key");
    expect(await turns.execute()).toHaveLength(3);
    expect(await talk(keelson, "b").refund(41)).toBe("cap_exceeded");
  });

  it.runIf(canRace(engine))("is exact when runtimes race", async () => {
    const runtimes = await openRivals(engine, { policy });
    const race = async (amount, toConversation, endUser) => {
      const calls = [...runtimes, ...runtimes].map((one, at) =>
        talk(one, toConversation(at), endUser).judge("refund", { amount }),
      );
      return (await Promise.all(calls)).filter(({ proceeds }) => proceeds).length;
    };
    const { hold } = await talk(runtimes[0], "a", "u1").judge("refund", { amount: 70 });
    await runtimes[0].approve({ id: hold });

    expect(await race(70, () => "a", "u1")).toBe(1);
    expect(await race(10, () => "a", "u1")).toBe(3);
    expect(await race(25, (at) => `b${at}`, "u2")).toBe(6);
  });
});
