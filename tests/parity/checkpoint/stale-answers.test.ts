import { createStoredCheckpoint } from "@keelson/checkpoint/stored";
import { createIds, OWNER } from "@keelson/core-contracts";
import { definePolicy } from "@keelson/runtime";
import { describe, expect, it } from "vitest";
import { contractEngines } from "../support/engines.ts";
import { clockAt, openKeelson } from "../support/keelson.ts";

const tools = { send: { effect: "egress", sensitive: ["to"] }, pay: { effect: "destructive" } };
const SEND = { id: "1", name: "send", arguments: '{"to":"x@example.com"}' };

describe.each(contractEngines)("an answer that has gone stale, on $name", (engine) => {
  async function open(config) {
    const policy = definePolicy({ version: 1, tools });
    const { now } = clockAt("2026-05-08T12:00:00Z");
    const { keelson, keyed } = await openKeelson(engine, { policy, now, ...config });
    const talk = (conversation, caller = OWNER) =>
      keelson.gate.conversation(caller, { entrance: "test", conversation });
    const judge = (conversation = "c", call = SEND) => talk(conversation).judge(call);
    const reason = async (...given) => (await judge(...given)).verdict.reason;
    return { keelson, keyed, talk, judge, reason };
  }

  /** Opens two holds of one call: the second has an objection that the first did not show. */
  async function openTwins() {
    let rule = tools.send;
    const opened = await open({
      policy: () => definePolicy({ version: 1, tools: { send: rule } }),
    });
    const first = (await opened.judge()).hold;
    rule = { ...rule, verdict: "ask" };
    const second = (await opened.judge()).hold;
    rule = tools.send;
    expect(second).not.toBe(first);
    return { ...opened, first, second };
  }

  it("does not undo a refusal, unless a person overrules that", async () => {
    const { keelson, judge, reason } = await open();
    const { hold: id } = await judge();
    await keelson.decline({ id });

    for (const always of [false, true])
      await expect(keelson.approve({ id, always })).rejects.toMatchObject({ code: "hold_closed" });
    expect(await reason()).toBe("person_declined");
    await keelson.approve({ id, overrule: true });
    expect(await reason()).toBe("person_approved");
  });

  it.each([false, true])(
    "yields to a later refusal of the same call, with always %s",
    async (always) => {
      const { keelson, talk, reason, first, second } = await openTwins();
      await keelson.approve({ id: first, always });
      await keelson.decline({ id: second });

      expect(await reason()).toBe("person_declined");
      await expect(talk("c").redeem(first)).rejects.toMatchObject({ code: "hold_closed" });
    },
  );

  it("cannot be given to one hold once another of that call was declined", async () => {
    const { keelson, reason, first, second } = await openTwins();
    await keelson.decline({ id: second });

    await expect(keelson.approve({ id: first })).rejects.toThrow(second);
    await keelson.approve({ id: first, overrule: true });
    expect(await reason()).toBe("person_approved");
  });

  it("differs from an allowance that is given after the refusal", async () => {
    const { keelson, judge, reason } = await open();
    await keelson.decline({ id: (await judge()).hold });
    await keelson.allow({ tool: "send", argument: "to", value: "x@example.com" });

    expect(await reason()).toBe("person_allowed");
  });

  it("does not cover an objection that has come up since", async () => {
    let rule = tools.send;
    const { keelson, talk, judge } = await open({
      policy: () => definePolicy({ version: 1, tools: { send: rule } }),
    });
    const { hold } = await judge();
    await keelson.approve({ id: hold });
    rule = { ...rule, verdict: "ask" };

    await expect(talk("c").redeem(hold)).rejects.toThrow("was not shown");
  });

  it("is spent when its call goes ahead for another reason", async () => {
    const { keelson, talk, judge, reason } = await open();
    const { hold } = await judge();
    await keelson.approve({ id: hold });
    await talk("c").hear("user", "Yes, write to x@example.com.");

    expect(await reason()).toBe("rule_allows");
    expect(await reason("another")).toBe("value_unvouched");
  });

  it("is judged again, if the policy changed while the person was being asked", async () => {
    let rule = tools.send;
    const { reason } = await open({
      policy: () => definePolicy({ version: 1, tools: { send: rule } }),
      approve() {
        rule = { ...rule, verdict: "deny" };
        return true;
      },
    });

    expect(await reason()).toBe("rule_forbids");
  });

  it("cannot be given to a hold that was opened as its run was cancelled", async () => {
    const { keelson, talk } = await open({ now: Date.now });
    const { run } = talk("c").context;
    await talk("c").hear("user", "Hello.");
    const transcript = {
      run: { id: run },
      recordJudgement: async () => {},
      // This is the last thing that happens before a hold is stored.
      commit: async () => void (await keelson.runsCancel({ id: run })),
    };
    const checkpoint = createStoredCheckpoint({
      ...keelson.stores,
      now: Date.now,
      ids: createIds(Date.now),
      policy: () => definePolicy({ version: 1, tools }),
    });
    const judged = await checkpoint.openConversation(talk("c").context, { transcript }).judge(SEND);

    expect(judged.verdict.reason).toBe("run_cancelled");
    expect((await keelson.inbox()).items).toEqual([]);
  });

  it.each([
    ["demoted", ({ entityId }, keelson) => keelson.entityDemote({ entity: entityId })],
    ["left without their key", ({ id }, keelson) => keelson.keyRevoke({ id })],
    [
      "moved to another project",
      ({ entityId }, keelson) => keelson.entityGrant({ entity: entityId, projects: ["other"] }),
    ],
  ])("counts for nothing once whoever gave it is %s", async (_, takeAccess) => {
    const { keelson, judge, reason } = await open();
    const made = await keelson.keyCreate({ name: "Rae", profile: "reviewer" });
    const rae = keelson.as(await keelson.authenticate(made.key));
    const pay = { id: "2", name: "pay", arguments: "{}" };
    await rae.approve({ id: (await judge()).hold, always: true });
    await rae.approve({ id: (await judge("c", pay)).hold });
    expect(await reason()).toBe("person_allowed");
    await takeAccess(made, keelson);

    expect([await reason(), await reason("c", pay)]).toEqual([
      "value_unvouched",
      "effect_needs_approval",
    ]);
    expect((await keelson.allowancesList()).allowances).toMatchObject([{ suspended: true }]);
    await keelson.approve({ id: (await judge()).hold, always: true });
    expect(await reason()).toBe("person_allowed");
  });

  it("is not given for a tool that the approver is kept from", async () => {
    const { keelson, judge } = await open();
    await keelson.entityCreate({ name: "Dee", trust: "delegate", tools: ["send"] });
    const dee = keelson.as(
      await keelson.authenticate((await keelson.keyCreate({ entity: "Dee" })).key),
    );
    const { hold: id } = await judge("c", { id: "2", name: "pay", arguments: "{}" });

    for (const attempt of [() => dee.approve({ id }), () => dee.allow({ tool: "pay" })])
      await expect(attempt()).rejects.toMatchObject({ code: "scope_denied" });
    expect(await dee.decline({ id })).toMatchObject({ status: "declined" });
    expect(await dee.approve({ id: (await judge()).hold })).toMatchObject({ status: "approved" });
  });
});
