import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { definePolicy } from "@keelson/runtime";
import { tempFolder } from "@keelson/test-support";
import { describe, expect, it } from "vitest";
import { engines } from "../support/engines.ts";
import { clockAt, openKeelson, redact, textsOf } from "../support/keelson.ts";
import { holdOf, look, note, openWorkshop, outcomesOf } from "../support/workflows.ts";

async function scheduled(engine, steps, config = {}, fields = {}) {
  const clock = clockAt("2027-03-26T12:00:00Z");
  const opened = await openWorkshop(engine, { now: clock.now, ...config });
  const { keelson } = opened;
  await keelson.workflowInstall({ definition: { name: "chore", steps } });
  await keelson.scheduleSet({
    name: "chore",
    cron: "0 7 * * *",
    timeZone: "Europe/Oslo",
    ...fields,
  });
  const shown = async () =>
    (await keelson.scheduleList()).schedules.find(({ name }) => name === "chore");
  return {
    ...opened,
    shown,
    /** What a worker does at a time, and the runs that there are then, newest first. */
    async at(time) {
      clock.set(time);
      await keelson.stores.jobs.runDue();
      return Promise.all((await keelson.runsList()).runs.map(({ id }) => keelson.runsShow({ id })));
    },
  };
}

describe.each(engines)("schedules on $name", (engine) => {
  it("starts a run at each time on its own zone's clock, and one for all the times that were missed", async () => {
    const { at, shown } = await scheduled(engine, [look("x")]);
    expect(await at("2027-03-27T05:59:00Z")).toEqual([]);
    expect(await at("2027-03-27T06:00:00Z")).toMatchObject([
      { status: "completed", workflow: { schedule: "chore" } },
    ]);
    expect(await shown()).toMatchObject({
      nextAt: "2027-03-28T05:00:00.000Z",
      lastRun: { state: "completed" },
    });
    expect(await at("2027-04-09T12:00:00Z")).toHaveLength(2);
  });

  it("holds whatever does more than read, even while observing, until a person allows it for that schedule", async () => {
    const policy = definePolicy({
      version: 1,
      mode: "observe",
      tools: { look: { effect: "read" }, note: { effect: "write", verdict: "ask" } },
    });
    const { keelson, at, shown, done } = await scheduled(engine, [look("x"), note("done")], {
      policy,
    });
    const [first] = await at("2027-03-27T06:00:00Z");
    expect([outcomesOf(first), first.calls[1].verdict.others[0].reason]).toEqual([
      ["done", "waiting"],
      "unattended",
    ]);
    expect(await at("2027-03-28T06:00:00Z")).toHaveLength(1);
    expect((await shown()).note).toMatch(/has not ended/);

    await keelson.approve({ id: holdOf(first), always: true });
    await at("2027-03-28T07:00:00Z");
    await at("2027-03-29T06:00:00Z");
    expect(done).toEqual(["done", "done"]);
    expect((await keelson.allowancesList()).allowances).toMatchObject([
      { tool: "note", value: "chore" },
    ]);
    await keelson.scheduleSet({ name: "other", workflow: "chore", cron: "@yearly" });
    expect((await keelson.scheduleRun({ name: "other" })).run.status).toBe("waiting");
  });

  it("has one switch that stops new runs, those under way and the built-in work", async () => {
    const { keelson, at } = await scheduled(engine, [{ sleep: "1h" }, look("x")]);
    await at("2027-03-27T06:00:00Z");
    await keelson.schedulePause();
    expect(await at("2027-04-06T12:00:00Z")).toMatchObject([{ status: "waiting" }]);
    expect(new Set((await keelson.scheduleList()).schedules.map(({ note }) => note))).toEqual(
      new Set(["Skipped, as it was paused."]),
    );
    await expect(keelson.scheduleRun({ name: "chore" })).rejects.toMatchObject({
      code: "run_paused",
    });

    await keelson.scheduleResume();
    expect(await at("2027-04-06T12:02:00Z")).toMatchObject([{ status: "completed" }]);
  });

  it("keeps each run to a budget, and all unattended runs to one of tokens", async () => {
    const model = {
      name: "m",
      complete: async () => ({
        text: "Hm.",
        calls: [],
        cutOff: false,
        usage: { inputTokens: 400, outputTokens: 0 },
      }),
    };
    const steps = [{ repeat: 9, steps: [{ prompt: "Think." }] }];
    const { keelson, at } = await scheduled(
      engine,
      steps,
      { model, budgets: { unattended: 1000, hours: 48 } },
      { maxSteps: 2 },
    );

    expect((await at("2027-03-27T06:00:00Z"))[0].error).toBe("It has used its budget of 2 steps.");
    expect((await at("2027-03-28T06:00:00Z"))[0].error).toMatch(/over a token budget/);
    expect((await keelson.workflowRun({ workflow: "chore" })).status).toBe("completed");
  });

  it("says when it cannot start, refuses what could never run, and moves with an export", async () => {
    const { keelson, at, shown } = await scheduled(engine, [look("x")]);
    for (const [fields, message] of [
      [{ cron: "every day" }, /five cron fields/],
      [{ cron: "0 0 30 2 *" }, /never comes/],
      [{ inputs: { a: 1 } }, /no input a/],
      [{ name: "retention", workflow: "chore" }, /Keelson's own/],
    ])
      await expect(keelson.scheduleSet({ name: "chore", ...fields })).rejects.toThrow(message);

    const path = join(tempFolder(), "all.jsonl");
    await keelson.export({ path });
    const { keelson: copy } = await openWorkshop(engine);
    await copy.scheduleRun({ name: "expiry" });
    await copy.import({ path });
    expect((await copy.scheduleList()).schedules.at(-1)).toMatchObject({
      name: "chore",
      nextAt: expect.any(String),
    });

    await keelson.workflowRemove({ name: "chore" });
    await expect(keelson.scheduleRun({ name: "chore" })).rejects.toMatchObject({
      code: "not_installed",
    });
    expect((await shown()).nextAt).toBe("2027-03-27T06:00:00.000Z");
    await at("2027-03-27T06:00:00Z");
    expect((await shown()).error).toMatch(/No workflow called chore/);
    expect((await keelson.status()).subsystems).toContainEqual(
      expect.objectContaining({ name: "schedules", state: "degraded" }),
    );
  });
});

describe.each(engines)("the built-in schedules on $name", (engine) => {
  async function open() {
    const clock = clockAt("2027-01-04T09:00:00Z");
    const opened = await openKeelson(engine, { now: clock.now });
    return {
      ...opened,
      clock,
      fire: async (name) => (await opened.keelson.scheduleRun({ name })).note,
    };
  }

  it("records what has lapsed, and ends what an agent drew from a document that is gone", async () => {
    const { keelson, keyed, clock, fire } = await open();
    const folder = join(tempFolder(), "notes");
    mkdirSync(folder);
    for (const name of ["gate", "other"])
      writeFileSync(join(folder, `${name}.md`), `The ${name} code is 4411.`);
    await keelson.import({ path: folder });
    const sources = [(await keelson.recall({ query: "gate" })).results[0].id];
    const drawn = await (await keyed({ profile: "agent" })).remember({
      text: "The gate opens with code 4411.",
      sources,
    });
    await keelson.remember({ text: "A code opens the gate.", sources });
    await keelson.remember({ text: "The sale is on.", validUntil: "2027-01-05" });
    rmSync(join(folder, "gate.md"));
    await keelson.import({ path: folder });
    clock.set("2027-01-08T00:00:00Z");

    expect(await fire("expiry")).toBe(
      "Memories whose time had ended: 1. Whose documents are gone: 1. That have faded: 0.",
    );
    expect(await textsOf(keelson, "gate", { kind: "memory" })).toEqual(["A code opens the gate."]);
    await keelson.manage({ action: "undo", ids: [drawn.id] });
    expect(await fire("expiry")).toMatch(/: 0\..*: 0\./);
  });

  it("proposes to merge what says the same, changes nothing by itself, and does not ask twice", async () => {
    const { keelson, fire } = await open();
    const pairs = [
      ["Deploys happen on Friday mornings.", "Production deploys happen on Friday mornings."],
      ["The office printer needs a badge.", "The office printer needs a staff badge."],
      ["The cache holds 10 items.", "The cache holds 20 items."],
    ];
    // A person's second figure would replace their first.
    for (const text of pairs.flat())
      await keelson.remember({ text, origin: text.includes("cache") ? "agent" : undefined });
    const active = async () => (await keelson.list()).items.map(({ text }) => text).sort();

    expect(await fire("consolidation")).toMatch(/: 2\./);
    expect(await active()).toEqual(pairs.flat().sort());
    const { items } = await keelson.inbox();
    const idOf = (text) => [items.find(({ summary }) => summary === text).id];
    await keelson.review({ action: "accept", ids: idOf(pairs[0][1]) });
    await keelson.review({ action: "reject", ids: idOf(pairs[1][1]) });
    expect(await active()).toEqual(pairs.flat().slice(1).sort());
    expect(await fire("consolidation")).toMatch(/: 0\./);
  });

  it("withdraws a proposal when a memory that it repeats is forgotten", async () => {
    const { keelson, fire } = await open();
    await keelson.remember({ text: "The office printer needs a badge." });
    const { id } = await keelson.remember({ text: "The office printer needs a staff badge." });
    expect(await fire("consolidation")).toMatch(/: 1\./);
    await keelson.manage({ action: "forget", ids: [id] });
    expect((await keelson.inbox()).items).toEqual([]);
  });

  it("reports a day and a week as each reader may see them, and takes a person's rating", async () => {
    const { keelson, keyed, clock, fire } = await open();
    await keelson.remember({ text: "Use Postgres for billing.", type: "decision" });
    await keelson.remember({ text: "Invoices go out monthly." });
    await keelson.remember({ text: "Late invoices get a reminder." });
    await keelson.remember({ text: "Salaries are frozen.", sensitivity: "private" });
    const { id: slip } = await keelson.remember({ text: "The vault is behind the clock." });
    clock.set("2027-01-05T06:00:00Z");
    expect([await fire("daily-brief"), await fire("daily-brief")]).toEqual([
      "Reports written: 1.",
      "Reports written: 0.",
    ]);
    await redact(keelson, { ids: [slip] });

    const { id, text } = await keelson.reportsShow();
    const agent = await keyed({ profile: "agent" });
    expect(text).toMatch(/Decided:\n- “Use Postgres.*Learnt:.*Salaries/s);
    expect(text).not.toContain("vault");
    expect((await agent.reportsShow({ id })).text).not.toContain("Salaries");
    await expect(agent.reportsRate({ id, rating: 5 })).rejects.toMatchObject({
      code: "permission_denied",
    });
    for (const rating of [2, 4]) await keelson.reportsRate({ id, rating });
    await fire("weekly-synthesis");

    expect((await keelson.reportsShow()).text).toMatch(
      /On “invoices”:\n- “Late invoices.*\n- “Invoices go/,
    );
    expect((await keelson.reportsList()).reports).toMatchObject([
      { period: "weekly", ratings: [] },
      { id, ratings: [{ by: "owner", rating: 4 }] },
    ]);
  });
});
