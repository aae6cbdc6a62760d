import { join } from "node:path";
import { OWNER } from "@keelson/core-contracts";
import { folderOf, tempFolder } from "@keelson/test-support";
import { describe, expect, it } from "vitest";
import { engines } from "../support/engines.ts";
import { redact } from "../support/keelson.ts";
import { openProduction } from "../support/production.ts";

const skill = (body, tools = "find_customer get_*") =>
  folderOf("orders", {
    "SKILL.md": `---\nname: orders\ndescription: Look up a customer.\n${tools && `allowed-tools: ${tools}\n`}---\n${body}`,
  });
const reasonsOf = ({ stage, refusals }) => [stage, ...refusals.map(({ reason }) => reason)];

async function openGate(engine) {
  const opened = await openProduction(engine);
  const { keelson } = opened;
  await keelson.skillInstall({ path: skill("Look them up."), project: "default" });
  return {
    ...opened,
    revise: (...given) => keelson.promotionRevise({ kind: "skill", path: skill(...given) }),
    measure: ({ id, hash }, more) =>
      keelson.promotionMeasure({
        id,
        hash,
        metric: "tasks passed",
        before: 6,
        after: 9,
        samples: 10,
        ...more,
      }),
  };
}

describe.each(engines)("the promotion gate on $name", (engine) => {
  it("refuses evidence that is missing, predicted, of another candidate or worse, and then takes what is in order", async () => {
    const { keelson, revise, measure } = await openGate(engine);
    const [one, other] = [await revise("Be brief."), await revise("Be kind.")];
    expect(reasonsOf(one)).toEqual(["verification", "missing"]);
    expect(one.change).toContain("-Look them up.\n+Be brief.");

    expect(reasonsOf(await measure(one, { predicted: true }))).toEqual([
      "verification",
      "predicted",
    ]);
    expect(reasonsOf(await measure(one, { hash: other.hash }))).toEqual([
      "verification",
      "mismatched",
    ]);
    expect(reasonsOf(await measure(one, { after: 5 }))).toEqual(["verification", "worse"]);
    const borrowed = Object.fromEntries(other.evidence.map(({ id, says }) => [says.type, id]));
    expect(
      reasonsOf(
        await keelson.promotionRequest({ id: one.id, ...borrowed, measurement: borrowed.rollback }),
      ),
    ).toEqual([...["verification", "mismatched", "missing", "mismatched", "mismatched"]]);

    const { stage, evidence, hash } = await measure(one);
    expect([stage, evidence.map(({ says }) => says.candidate)]).toEqual([
      "testing",
      Array(4).fill(hash),
    ]);
    expect(reasonsOf(await measure(other))).toEqual(["verification", "target_busy"]);
    expect((await keelson.skillShow({ name: "orders" })).instructions).toBe("Look them up.");
  });

  it("says how to answer a candidate that is taken for a held call", async () => {
    const { keelson, revise } = await openGate(engine);
    const { id } = await revise("Be brief.");
    for (const method of ["held", "approve", "decline"])
      await expect(keelson[method]({ id })).rejects.toThrow(
        `keelson promotion show, approve or decline ${id}`,
      );
  });

  it("refuses evidence that has grown old, or a checkpoint that is no longer what is live", async () => {
    const { keelson, revise, measure, clock } = await openGate(engine);
    const old = await revise("Be brief.");
    clock.set("2026-05-09T00:00:00Z");
    expect(reasonsOf(await measure(old))).toEqual(["verification", "stale", "stale", "stale"]);
    expect(await revise("Be brief.")).toMatchObject({ id: old.id, stage: "shadow" });

    const overtaken = await revise("Be kind.");
    await keelson.skillInstall({ path: skill("The owner's own."), project: "default" });
    expect((await measure(overtaken)).refusals[0].detail).toMatch(/live has changed/);
    expect((await keelson.promotionAdvance()).moves.map(({ stage }) => stage)).toEqual([
      "withdrawn",
      "withdrawn",
    ]);
  });

  it("refuses whatever would widen a skill's tools, however well it is measured", async () => {
    const { revise, measure } = await openGate(engine);
    for (const tools of ["find_customer get_* refund", '"*"', "find_* get_*", ""])
      expect(reasonsOf(await measure(await revise("Be brief.", tools)))).toEqual([
        "verification",
        "widens_permissions",
      ]);
    expect((await measure(await revise("Be brief.", "find_customer get_order"))).stage).toBe(
      "testing",
    );
  });

  it("fails in testing what would have taken away a tool that runs need", async () => {
    const { keelson, revise, measure, serveMany } = await openGate(engine);
    await serveMany(2);
    const { id } = await measure(await revise("Be brief.", "find_customer"));
    expect((await keelson.promotionAdvance({ id })).moves).toMatchObject([
      { stage: "failed", reason: expect.stringMatching(/0 of 2/) },
    ]);
  });

  it("lets only a person approve, only after the shadow, and only an owner anything but a macro", async () => {
    const { keelson, keyed, revise, measure, pass } = await openGate(engine);
    const { id } = await measure(await revise("Be brief."));
    await keelson.promotionAdvance();
    await expect(keelson.promotionApprove({ id })).rejects.toMatchObject({
      code: "stage_mismatch",
    });
    await pass(id, "shadow");

    const throughModel = keelson.as({ ...OWNER, speaksAs: { user: "agent", system: "agent" } });
    const reviewer = keelson.as({
      ...OWNER,
      grant: { ...OWNER.grant, permissions: ["memory:review"] },
    });
    for (const as of [await keyed({ profile: "agent" }), throughModel, reviewer]) {
      await expect(as.promotionApprove({ id })).rejects.toMatchObject({ kind: "forbidden" });
      expect((await as.inbox().catch(() => ({ items: [] }))).items).toEqual([]);
    }
    const both = await Promise.allSettled([
      keelson.promotionDecline({ id }),
      keelson.promotionApprove({ id }),
    ]);
    expect(both.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
  });

  it("moves with an export, and withdraws a candidate whose words are redacted", async () => {
    const { keelson, revise, measure } = await openGate(engine);
    const { id } = await measure(await revise("Ask Quillon."));
    const path = join(tempFolder(), "all.jsonl");
    await keelson.export({ path });
    const { keelson: copy } = await openProduction(engine);
    await copy.import({ path });
    expect(await copy.promotionShow({ id })).toEqual(await keelson.promotionShow({ id }));

    await redact(keelson, { text: "Quillon" });
    await keelson.promotionAdvance();
    const shown = await keelson.promotionShow({ id });
    expect([shown.stage, JSON.stringify(shown).includes("Quillon")]).toEqual(["withdrawn", false]);
  });
});
