import { FULL_GRANT } from "@keelson/core-contracts";
import { defineJob, scriptedEngine } from "@keelson/runtime";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { engines } from "../support/engines.ts";
import { holdOf, look, openWorkshop } from "../support/workflows.ts";

const DAY = 86_400;
const times = async (count, work) => {
  const results = [];
  while (results.length < count) results.push(await work());
  return results;
};

describe.each(engines)("diagnostics on $name", { timeout: 60_000 }, (engine) => {
  it("groups a tool's failures into one finding, for a day, and writes nothing", async () => {
    const { keelson, run, later } = await openWorkshop(engine);
    const fail = () => run([look(1), { call: "flaky", with: { failures: 99 } }]);
    await times(9, fail);
    expect((await keelson.status()).findings).toEqual([]);
    const { id } = await fail();

    const { journal, database } = keelson.stores;
    const state = async () => [
      await journal.query(database, FULL_GRANT, { order: "newest", limit: 1 }),
      await keelson.verify(),
    ];
    const before = await state();
    const { findings, anatomy } = await keelson.status();
    expect(findings).toMatchObject([
      {
        area: "tools",
        subject: "flaky",
        evidence: { count: 10, of: 10, examples: { 0: id, length: 3 } },
      },
    ]);
    expect(anatomy).toContainEqual({ part: "tools", members: ["11 from function"] });
    expect(await state()).toEqual(before);

    later(DAY + 60);
    expect((await keelson.status()).findings).toEqual([]);
  });

  it.each([
    [
      "approve",
      [
        {
          code: "rule_holds_too_much",
          subject: "pay",
          message: expect.stringMatching(/10 of 10.*approved 10/),
        },
      ],
    ],
    ["decline", []],
  ])(
    "takes a rule to hold too much unless people refuse what it holds: %s",
    async (answer, expected) => {
      const { keelson, run } = await openWorkshop(engine);
      for (const waiting of await times(10, () => run([{ call: "pay", with: { text: "5" } }])))
        await keelson[answer]({ id: holdOf(waiting) });
      expect((await keelson.status()).findings).toMatchObject(expected);
    },
  );

  it("finds a queue that nobody works through", async () => {
    const job = defineJob({ kind: "test.mail", payload: z.null(), run: async () => {} });
    const { keelson, later } = await openWorkshop(engine, { jobs: [job] });
    const { database, jobs } = keelson.stores;
    await times(10, () => database.transaction((tx) => jobs.enqueue(tx, job, null)));
    expect((await keelson.status()).findings).toEqual([]);
    later(3600);
    expect((await keelson.status()).findings).toMatchObject([
      { code: "queue_growing", subject: "test.mail" },
    ]);
    await jobs.runDue();
    expect((await keelson.status()).findings).toEqual([]);
  });

  it("validates a forecast only while its own earlier ones come true", async () => {
    const model = {
      ...scriptedEngine([]),
      complete: async () => ({
        text: "Hi.",
        calls: [],
        cutOff: false,
        usage: { inputTokens: 5000, outputTokens: 0 },
      }),
    };
    const { keelson, keyed, later } = await openWorkshop(engine, {
      model,
      budgets: { perKey: 100_000 },
    });
    const app = await keyed({ profile: "service" });
    async function afterDays(...requests) {
      for (const count of requests) {
        later(DAY + 1);
        await times(count, () => app.run({ task: "Hello." }));
        await times(2, () => keelson.scheduleRun({ name: "readings" }));
      }
      return (await keelson.status()).forecasts;
    }

    expect((await afterDays(1, 2)).map(({ type }) => type)).toEqual(Array(3).fill("placeholder"));
    expect(await afterDays(3)).toMatchObject([
      { of: "disk", type: "prediction" },
      {
        of: "budget",
        type: "prediction",
        tomorrow: expect.closeTo(0.2),
        daysLeft: 17,
        score: { of: 0 },
      },
      { of: "error_rate", type: "placeholder" },
    ]);
    expect((await afterDays(4, 5, 6, 7, 8))[1]).toMatchObject({
      type: "validated",
      score: { right: 5, of: 5 },
    });
    expect((await afterDays(1, 12))[1]).toMatchObject({
      type: "prediction",
      score: { right: 5, of: 7 },
    });
  });
});
