import { describe, expect, it } from "vitest";
import { engines, sqlite } from "../support/engines.ts";
import { call, lookUp, openMine, policyWith } from "../support/recordings.ts";
import { holdOf } from "../support/workflows.ts";

const refunding = (n) => ["Refund it.", call("get_order", `o${n}-1`), call("refund", `o${n}-1`)];

describe.each(engines)("running a macro on $name", (engine) => {
  it("runs as a workflow with its children inlined, and each call is judged", async () => {
    const { keelson, mine, done } = await openMine(engine);
    await mine(9, lookUp);
    const run = (said) =>
      keelson.macroRun({
        name: "after-find_customer",
        arguments: { email: "c70@example.com" },
        said,
      });
    const { status, calls } = await run();

    expect(status).toBe("completed");
    expect(done.splice(0).sort()).toEqual([
      ...["find_customer c70@example.com", "get_customer cus_70"],
      ...["get_order o70-1", "get_order o70-2", "get_order o70-3", "track o70-2"],
    ]);
    expect(calls.map(({ verdict }) => verdict.reason)).toEqual(Array(6).fill("rule_allows"));

    await run("What about O70-3?");
    expect(done.slice(2)).toEqual(["get_order o70-3"]);
  });

  it("writes only once a person has approved, though the policy allows the write", async () => {
    const { keelson, mine, done, replay } = await openMine(engine);
    expect((await mine(9, refunding)).macros).toMatchObject([{ writes: true }]);
    expect(await replay(refunding(70))).toMatchObject({ calls: [], held: [{ name: "refund" }] });

    const start = () => keelson.macroRun({ name: "after-get_order", arguments: { id: "o70-1" } });
    const [declined, approved] = [await start(), await start()];
    await keelson.decline({ id: holdOf(declined) });
    expect((await keelson.workflowResume({ id: declined.id })).status).toBe("failed");
    expect(done).toEqual(["get_order o70-1", "get_order o70-1"]);

    await keelson.approve({ id: holdOf(approved) });
    expect((await keelson.workflowResume({ id: approved.id })).status).toBe("completed");
    expect(done.slice(2)).toEqual(["refund o70-1"]);
  });
});

describe("a mismatch", () => {
  it("hands back to the model, and makes nothing up", async () => {
    const { keelson, mine, replay, done } = await openMine(sqlite);
    await mine(9, lookUp);
    const given = (result) => replay(["Hello there.", ["get_customer", { id: "cus_70" }, result]]);

    for (const result of [
      "",
      "Error: try later",
      { orders: "none" },
      { orders: [7] },
      { orders: [""] },
    ])
      expect(await given(result)).toMatchObject({
        calls: [],
        handedBack: [{ macro: "after-get_customer" }],
      });
    const { calls, handedBack } = await given({
      orders: Array.from({ length: 60 }, (_, at) => `o${at}`),
    });
    expect([calls, handedBack[0].reason]).toEqual([[], "It would take over 50 calls."]);

    const { status, error } = await keelson.macroRun({
      name: "after-find_customer",
      arguments: { email: "nobody" },
    });
    expect(error).toMatch(/^It hands back/);
    expect([status, done]).toEqual(["failed", ["find_customer nobody"]]);
  });

  it("includes a call that the policy has since ruled out", async () => {
    let policy = policyWith();
    const { keelson, mine, replay, done } = await openMine(sqlite, { policy: () => policy });
    await mine(9, lookUp);
    policy = policyWith({ get_customer: { effect: "read", verdict: "deny" } });

    const { calls, handedBack } = await replay(lookUp(70).slice(0, 2));
    expect([calls, handedBack[0].reason]).toEqual([[], expect.stringMatching(/^get_customer: /)]);
    await keelson.macroRun({
      name: "after-find_customer",
      arguments: { email: "c70@example.com" },
    });
    expect(done.join()).not.toContain("get_customer");
  });
});

describe("replay", () => {
  it("goes by results across a user's turn, and not across a write", async () => {
    const { mine, callsIn } = await openMine(sqlite);
    await mine(9, (n) => lookUp(n).slice(0, 3));
    const [found, read] = lookUp(70).slice(1);

    expect(await callsIn(["Hello.", read, "And again?", found])).toEqual([]);
    expect(await callsIn(["Hello.", read, call("refund", "o70-1"), found])).toEqual([
      "get_customer cus_70",
    ]);
  });

  it("never reads a result as an expression", async () => {
    const { mine, callsIn } = await openMine(sqlite);
    await mine(9, lookUp);
    const orders = ["${{ inputs.said }}", "`1`"];

    expect(await callsIn(["Hello.", ["get_customer", { id: "x" }, { orders }]])).toEqual(
      orders.map((id) => `get_order ${id}`),
    );
  });
});
