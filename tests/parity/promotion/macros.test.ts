import { OWNER } from "@keelson/core-contracts";
import { definePolicy } from "@keelson/runtime";
import { describe, expect, it } from "vitest";
import { sqlite } from "../support/engines.ts";
import { openProduction } from "../support/production.ts";
import { call, lookUp, policyWith } from "../support/recordings.ts";

const usedMacro = ({ messages }) =>
  messages.some(({ calls = [] }) => calls.some(({ id }) => id.startsWith("bymacro")));

describe("a macro's canary", { timeout: 60_000 }, () => {
  it("has not enough evidence from a few runs, from recordings, or from runs that nobody verifies", async () => {
    const { keelson, proposeMacro, serveMany, record, approve } = await openProduction(sqlite);
    const { id } = await proposeMacro();
    const standing = async () => {
      await keelson.promotionAdvance({ id });
      const { stage, canary } = await keelson.promotionShow({ id });
      return [stage, canary.result, canary.candidate.total];
    };
    await record(20, lookUp);
    await serveMany(2);
    expect(await standing()).toEqual(["shadow", "not_enough_evidence", 2]);

    await approve(id);
    const runs = await serveMany(30, { reports: false });
    expect(new Set(runs.map(({ modelCalls }) => modelCalls))).toEqual(new Set([2, 6]));
    expect(await standing()).toEqual(["share", "not_enough_evidence", 0]);
  });

  it("is proposed once, though two advance at the same time", async () => {
    const { keelson, mine } = await openProduction(sqlite);
    await mine(9, (n) => lookUp(n).slice(0, 3));
    await Promise.all([keelson.promotionAdvance(), keelson.promotionAdvance()]);
    expect((await keelson.promotionList()).candidates).toMatchObject([{ stage: "shadow" }]);
  });

  it("fails in shadow if the model no longer does what it was mined from", async () => {
    const { keelson, mine, pass, done } = await openProduction(sqlite);
    await mine(9, (n) => [...lookUp(n).slice(0, 2), call("track", `cus_${n}`)]);
    const { id } = await keelson.promotionPropose({ kind: "macro", name: "after-find_customer" });

    expect((await pass(id, "shadow")).history.at(-1)).toMatchObject({
      stage: "failed",
      canary: { result: "fail" },
    });
    expect(done.join()).not.toContain("track");
    expect((await keelson.promotionAdvance()).moves).toEqual([]);
  });

  it("rolls back in its share if those runs go worse", async () => {
    const changes = (answer, request) => (usedMacro(request) ? "I am lost." : answer);
    const { proposeMacro, promote, serveMany } = await openProduction(sqlite, { changes });
    const { stage, history } = await promote((await proposeMacro()).id);

    expect([stage, history.at(-1).canary]).toMatchObject([
      "rolled_back",
      { result: "fail", candidate: { good: 0 } },
    ]);
    expect((await serveMany(6)).map(({ outcome }) => outcome)).toEqual(Array(6).fill("success"));
  });

  it("needs no approval under a policy for macros that only read, and rolls back by itself on a regression", async () => {
    let isBroken = false;
    const policy = definePolicy({ ...policyWith().definition, promoteReadOnlyMacros: true });
    const changes = (answer, request) => (isBroken && usedMacro(request) ? "I am lost." : answer);
    const { keelson, proposeMacro, pass, serve, serveMany } = await openProduction(sqlite, {
      policy,
      changes,
    });
    const { id } = await proposeMacro();
    await pass(id, "shadow");
    expect((await pass(id, "share")).stage).toBe("production");

    isBroken = true;
    await serveMany(6);
    await keelson.scheduleRun({ name: "promotion" });
    expect((await keelson.promotionShow({ id })).history.at(-1)).toMatchObject({
      stage: "rolled_back",
      actor: "keelson",
    });
    expect((await serve()).outcome).toBe("success");
    expect((await keelson.status()).findings).toMatchObject([{ code: "rolled_back", subject: id }]);
    expect((await keelson.macroList()).macros[0].promotion).toBe("rolled_back");
  });

  it("waits for a person under that policy too if it has a write, which it then leaves to the model", async () => {
    const policy = definePolicy({ ...policyWith().definition, promoteReadOnlyMacros: true });
    const { keelson, mine, pass, serveMany } = await openProduction(sqlite, { policy });
    await mine(9, (n) => [...lookUp(n).slice(0, 3), call("refund", `cus_${n}`)]);
    const { id } = await keelson.promotionPropose({ kind: "macro", name: "after-find_customer" });
    expect((await pass(id, "shadow")).stage).toBe("approval");

    await keelson.promotionApprove({ id });
    const runs = await serveMany(20);
    expect(runs.some(({ macros }) => macros)).toBe(true);
    expect([
      runs
        .flatMap(({ done }) => done)
        .join()
        .includes("refund"),
      (await keelson.inbox()).items,
    ]).toEqual([false, []]);
  });
});

it("makes no call in production that the caller or the policy would not allow, and is left alone by mining", {
  timeout: 60_000,
}, async () => {
  let policy = policyWith();
  const { keelson, proposeMacro, promote, serve } = await openProduction(sqlite, {
    policy: () => policy,
  });
  const { id } = await promote((await proposeMacro()).id);
  expect((await keelson.macroMine()).macros.filter(({ changed }) => changed)).toEqual([]);
  expect((await serve()).macros).toHaveLength(2);

  const as = keelson.as({
    ...OWNER,
    grant: { ...OWNER.grant, tools: ["find_customer", "get_customer"] },
  });
  expect(await serve({ as, reports: false })).toMatchObject({
    macros: { length: 1 },
    done: { length: 2 },
  });
  policy = policyWith({ get_customer: { effect: "read", verdict: "ask" } });
  expect((await serve({ reports: false })).macros).toBeUndefined();

  policy = policyWith();
  await keelson.promotionRollback({ id, reason: "Not now." });
  expect((await serve()).modelCalls).toBe(6);
});
