import { join } from "node:path";
import { tempFolder } from "@keelson/test-support";
import { describe, expect, it } from "vitest";
import { engines } from "../support/engines.ts";
import { redact } from "../support/keelson.ts";
import { installSkill, openPractice } from "../support/practice.ts";
import { lookUp, openMine, policyWith, shopTools } from "../support/recordings.ts";

const short = (n) => lookUp(n).slice(0, 3);

describe.each(engines)("demotion on $name", (engine) => {
  it("follows a change to a tool's definition, reaches every parent, and waits for new runs", async () => {
    const { keelson, mine } = await openMine(engine);
    await mine(9, lookUp);
    const path = join(tempFolder(), "all.jsonl");
    await keelson.export({ path });
    const later = await openMine(engine, { tools: shopTools([], { track: "Tracks, for a fee." }) });
    later.clock.set("2026-05-02T00:00:00Z");
    await later.keelson.import({ path });

    const demoted = {
      get_order: "contract_changed",
      get_customer: "child_changed",
      find_customer: "child_changed",
    };
    expect(await later.standing()).toEqual(demoted);
    expect(await later.callsIn(lookUp(70))).toEqual([]);
    await expect(later.keelson.macroRun({ name: "after-find_customer" })).rejects.toMatchObject({
      code: "macro_demoted",
    });

    await later.keelson.macroMine();
    expect(await later.standing()).toEqual({
      ...demoted,
      get_customer: "validated",
      find_customer: "validated",
    });
    expect(await later.callsIn(lookUp(70))).not.toContain("track o70-2");
    await later.mine(18, (n) => lookUp(n + 100));
    expect(await later.callsIn(lookUp(70))).toContain("track o70-2");
  });

  it("follows a read that has become a write, which then needs approval", async () => {
    let policy = policyWith();
    const { keelson, mine, standing } = await openMine(engine, { policy: () => policy });
    await mine(9, short);
    policy = policyWith({ get_customer: { effect: "write" } });

    expect(await standing()).toEqual({ find_customer: "contract_changed" });
    expect((await keelson.macroMine()).macros).toMatchObject([
      { status: "validated", writes: true },
    ]);
  });

  it("follows a change to its skill, and mines no run of the old one again", async () => {
    const { keelson, practise, standing } = await openPractice(engine);
    await installSkill(keelson, "Look them up.");
    await practise(6);
    await keelson.macroMine();
    expect(await keelson.macroShow({ name: "after-find_customer" })).toMatchObject({
      skills: ["orders@1.0.0"],
    });

    await installSkill(keelson, "Ask first.");
    expect(await standing()).toEqual({ find_customer: "skill_changed" });
    expect(await keelson.macroMine()).toMatchObject({
      passedOver: { skill_changed: 6 },
      macros: [{ status: "demoted" }],
    });
    await practise(6);
    await keelson.macroMine();
    expect(await keelson.macroShow({ name: "after-find_customer" })).toMatchObject({
      status: "validated",
      skills: ["orders@1.1.0"],
    });
  });

  it("follows a demotion of the entity whose runs it came from, but not a new name", async () => {
    const { keelson, keyed, practise, standing } = await openPractice(engine);
    await practise(6, { as: await keyed({ name: "clerk", profile: "service" }) });
    await keelson.macroMine();
    await keelson.entityEdit({ entity: "clerk", name: "desk" });
    expect(await standing()).toEqual({ find_customer: "validated" });

    await keelson.entityDemote({ entity: "desk", reason: "Its key leaked." });
    expect(await standing()).toEqual({ find_customer: "entity_changed" });
    expect(await keelson.macroMine()).toMatchObject({ runs: 0, passedOver: { distrusted: 6 } });
  });

  it("follows 30 days with no use, by itself, and the old runs do not bring it back", async () => {
    const { keelson, mine, record, clock, standing } = await openMine(engine);
    await mine(9, lookUp);
    clock.set("2026-05-20T00:00:00Z");
    await record(1, (n) => ["Track it.", ...lookUp(n).slice(3)]);
    clock.set("2026-06-05T00:00:00Z");
    await keelson.scheduleRun({ name: "macros" });

    const left = { find_customer: "unused", get_customer: "unused", get_order: "validated" };
    expect(await standing()).toEqual(left);
    await keelson.macroMine();
    expect(await standing()).toEqual(left);
  });

  it.each([
    ["the model has stopped making its calls", (n) => lookUp(n).slice(0, 2)],
    [
      "its results have another shape",
      (n) => ["Hello there.", ["find_customer", { email: `${n}` }, { customer: `cus ${n}` }]],
    ],
  ])("follows when %s", async (_, turnsOf) => {
    const { mine, standing } = await openMine(engine);
    await mine(9, short);
    await mine(4, turnsOf);
    expect(await standing()).toEqual({ find_customer: "validated" });
    await mine(1, turnsOf);
    expect(await standing()).toEqual({ find_customer: "stopped_matching" });
  });

  it("goes further once its runs are erased, and erases one that holds their words", async () => {
    const { keelson, mine, standing } = await openMine(engine);
    await mine(9, (n) => [...short(n), ["get_rates", { list: "Quillon" }, "ok"]]);
    const ids = (await keelson.runsList()).runs.map(({ id }) => id);
    await redact(keelson, { ids: ids.slice(0, 1) });
    expect(await standing()).toEqual({ get_customer: "validated", find_customer: "validated" });
    await redact(keelson, { ids: ids.slice(1) });
    expect(await standing()).toEqual({ find_customer: "child_changed" });
  });

  it("follows the redaction of a value that it has fixed, and of a child", async () => {
    const { keelson, mine, standing } = await openMine(engine);
    await mine(9, (n) => [...short(n), ["get_rates", { list: "Quillon" }, "ok"]]);
    await redact(keelson, { text: "Quillon" });
    expect(await standing()).toEqual({ get_customer: "redacted", find_customer: "child_changed" });
    expect(JSON.stringify(await keelson.macroShow({ name: "after-find_customer" }))).not.toContain(
      "Quillon",
    );

    await redact(keelson, { ids: [(await keelson.macroShow({ name: "after-get_customer" })).id] });
    expect(await standing()).toEqual({ find_customer: "child_changed" });
  });
});
