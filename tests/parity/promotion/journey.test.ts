import { expect, it } from "vitest";
import { engines } from "../support/engines.ts";
import { installSkill } from "../support/practice.ts";
import { openProduction } from "../support/production.ts";

it.each(engines)(
  "takes a skill's routine into production, saves model calls, and starts again when the skill changes, on $name",
  { timeout: 180_000 },
  async (engine) => {
    const { keelson, serve, serveMany, pass, clock } = await openProduction(engine);
    const confidence = async () =>
      (await keelson.list({ knowledge: true, type: "procedure" })).items[0].confidence;
    const macro = () => keelson.macroShow({ name: "after-find_customer" });
    const proposed = async () =>
      (await keelson.promotionList()).candidates.find(({ summary }) =>
        summary.includes("after-find_customer"),
      );

    await installSkill(keelson, "Look them up.");
    const before = await serve({ customer: 500 });
    await serveMany(5);
    await keelson.learn();
    const sure = await confidence();

    // Discovered, validated and proposed with nobody asking. That changes no run.
    for (const name of ["macros", "promotion"]) await keelson.scheduleRun({ name });
    const { id, stage } = await proposed();
    expect([stage, (await macro()).skills]).toEqual(["shadow", ["orders@1.0.0"]]);
    await pass(id, "shadow");
    expect((await keelson.inbox()).items).toMatchObject([{ id, kind: "promotion" }]);
    expect((await serveMany(4)).map(({ modelCalls }) => modelCalls)).toEqual([7, 7, 7, 7]);

    await keelson.promotionApprove({ id });
    const { history } = await pass(id, "share");
    expect(history.map((move) => move.stage)).toEqual([
      "verification",
      "testing",
      "shadow",
      "approval",
      "share",
      "production",
    ]);

    const { saved } = await macro();
    const after = await serve({ customer: 500 });
    expect([before.modelCalls, after.modelCalls]).toEqual([7, 3]);
    expect([after.answer, after.done, after.outcome]).toEqual([
      before.answer,
      before.done,
      "success",
    ]);
    expect(after.calls.slice(1).map(({ verdict }) => verdict.reason)).toEqual(
      Array(5).fill("rule_allows"),
    );
    expect((await keelson.macroList()).macros[0]).toMatchObject({
      promotion: "production",
      saved: { runs: saved.runs + 1, turns: saved.turns + 2, calls: saved.calls + 4 },
    });

    await installSkill(keelson, "Look them up, and be brief.");
    expect((await macro()).demotion.reason).toBe("skill_changed");
    expect((await serve()).modelCalls).toBe(7);
    clock.set("2026-05-08T00:00:00Z");
    expect(await confidence()).toBeLessThan(0.6 * sure);

    await serveMany(6);
    for (const name of ["macros", "promotion"]) await keelson.scheduleRun({ name });
    expect((await keelson.promotionShow({ id })).stage).toBe("withdrawn");
    expect(await proposed()).toMatchObject({ id: expect.not.stringMatching(id), stage: "shadow" });
    expect(await macro()).toMatchObject({ status: "validated", skills: ["orders@1.1.0"] });
    expect((await keelson.verify()).ok).toBe(true);
  },
);
