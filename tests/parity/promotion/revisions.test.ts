import { readdirSync } from "node:fs";
import { join } from "node:path";
import { definePolicy } from "@keelson/runtime";
import { folderOf, tempFolder } from "@keelson/test-support";
import { describe, expect, it } from "vitest";
import { engines, sqlite } from "../support/engines.ts";
import { openKeelson, redact } from "../support/keelson.ts";
import { installSkill } from "../support/practice.ts";
import { CANARY, openProduction, passing } from "../support/production.ts";

const hasLesson = ({ messages }) =>
  messages.some(({ role, text }) => role === "tool" && text.includes("Learned from"));

describe.each(engines)("a skill's revision on $name", { timeout: 180_000 }, (engine) => {
  it("adds its lessons to its author's words, is tried on a share of runs, and goes back to them", async () => {
    const { keelson, serveMany, approve, pass, heard } = await openProduction(engine);
    const instructions = async () => (await keelson.skillShow({ name: "orders" })).instructions;
    const propose = () => keelson.promotionPropose({ kind: "skill", name: "orders" });
    await installSkill(keelson, "Look them up.");
    await expect(propose()).rejects.toThrow(/no lesson/);
    await serveMany(2);
    await keelson.learn();

    const { id, hash, change } = await propose();
    expect(change).toMatch(
      /\n Look them up\.\n\+\n\+## Learned from verified runs\n\+\n\+- When asked/,
    );
    await keelson.promotionMeasure({
      id,
      hash,
      metric: "tasks passed",
      before: 9,
      after: 10,
      samples: 10,
    });
    await keelson.promotionAdvance({ id });
    await approve(id);
    expect([heard.some(hasLesson), await instructions()]).toEqual([false, "Look them up."]);

    expect((await pass(id, "share")).stage).toBe("production");
    expect([heard.some(hasLesson), await instructions()]).toEqual([
      true,
      expect.stringContaining("When asked"),
    ]);
    await keelson.promotionRollback({ id });
    expect(await instructions()).toBe("Look them up.");
  });
});

it("withdraws a revision whose lesson is forgotten, and erases it with that lesson", async () => {
  const { keelson, serveMany } = await openProduction(sqlite);
  await installSkill(keelson, "Look them up.");
  await serveMany(2);
  const ids = (await keelson.learn()).written.map(({ id }) => id);
  const { id } = await keelson.promotionPropose({ kind: "skill", name: "orders" });

  await keelson.manage({ action: "forget", ids });
  expect((await keelson.promotionAdvance()).moves).toMatchObject([{ id, stage: "withdrawn" }]);
  await redact(keelson, { ids });
  await expect(keelson.promotionShow({ id })).rejects.toMatchObject({
    code: "candidate_not_found",
  });
});

describe("a component's revision", { timeout: 120_000 }, () => {
  const test = (a, sum) =>
    `import test from "node:test"; import assert from "node:assert"; import add from "./index.js"; test("adds", () => assert.equal(add({ a: ${a} }), ${sum}));`;
  const adder = (code, { manifest = "", tests = { "one.test.js": test(1, 2) } } = {}) =>
    folderOf("add", {
      "component.yaml": `name: add\ndescription: Adds one.\n${manifest}`,
      "index.js": `export default ({ a }) => ${code};`,
      ...tests,
    });

  async function openAdder() {
    const policy = definePolicy({ version: 1, tools: { add: { effect: "read" } } });
    const { keelson } = await openKeelson(sqlite, { policy, canary: CANARY });
    await keelson.componentInstall({ path: adder("Math.abs(a) + 1") });
    const add = async (a = -5) =>
      (
        await keelson.workflowRun({
          definition: { name: "sum", steps: [{ call: "add", with: { a } }] },
        })
      ).answer;
    const revise = (...given) =>
      keelson.promotionRevise({ kind: "component", path: adder(...given) });
    return { keelson, add, revise, pass: passing(keelson, add) };
  }

  it("is refused if it asks for more, or fails its own tests or the installed version's", async () => {
    const { revise } = await openAdder();
    const reasonFor = async (...given) => (await revise(...given)).refusals[0];
    for (const manifest of ["writes: [/tmp]", "passEnv: [HOME]", "seconds: 60", "idempotent: true"])
      expect(await reasonFor("a + 1", { manifest })).toMatchObject({
        reason: "widens_permissions",
      });
    expect(await reasonFor("a + 2")).toMatchObject({
      reason: "unverified",
      detail: "one.test.js failed.",
    });
    expect((await reasonFor("a + 2", { tests: { "one.test.js": test(1, 3) } })).detail).toMatch(
      /installed version's tests/,
    );
  });

  it("is measured by its tests, takes over once its share has gone well, and gives way to the owner's own", async () => {
    const { keelson, add, revise, pass } = await openAdder();
    const { id, evidence } = await revise("a + 1", {
      tests: { "one.test.js": test(1, 2), "minus.test.js": test(-1, 0) },
    });
    expect(evidence[1].says).toMatchObject({ type: "measurement", before: 1, after: 2 });
    await pass(id, "shadow");
    expect(await add()).toBe("6");
    await keelson.promotionApprove({ id });
    expect([(await pass(id, "share")).stage, await add()]).toEqual(["production", "-4"]);

    await keelson.componentInstall({ path: adder("a === 1 ? 2 : 0") });
    await keelson.promotionRollback({ id });
    expect(await add()).toBe("0");
  });

  it("is tested without the folders that it will have once it is approved", async () => {
    const { keelson, revise } = await openAdder();
    const folder = tempFolder();
    const manifest = `writes: [${JSON.stringify(folder)}]`;
    await keelson.componentInstall({ path: adder("a + 1", { manifest }) });
    const writing = `(process.getBuiltinModule("fs").writeFileSync(${JSON.stringify(join(folder, "x"))}, ""), a + 1)`;

    expect((await revise(writing, { manifest })).refusals[0].reason).toBe("unverified");
    expect(readdirSync(folder)).toEqual([]);
  });

  it("is rolled back if it fails on real arguments", async () => {
    const { keelson, add, revise, pass } = await openAdder();
    const { id } = await revise('a < 0 ? JSON.parse("") : a + 1');
    await pass(id, "shadow");
    await keelson.promotionApprove({ id });
    expect([(await pass(id, "share")).stage, await add()]).toEqual(["rolled_back", "6"]);
  });
});
