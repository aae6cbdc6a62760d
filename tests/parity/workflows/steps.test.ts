import { scriptedEngine } from "@keelson/runtime";
import { defineWorkflow, step } from "@keelson/workflows";
import { describe, expect, it } from "vitest";
import { engines } from "../support/engines.ts";
import { look, note, openWorkshop, outcomesOf } from "../support/workflows.ts";

const flaky = (failures, more = {}) => ({ call: "flaky", with: { failures }, ...more });

describe.each(engines)("a workflow on $name", (engine) => {
  it("passes results through sequences, loops and branches, with four events for each step", async () => {
    const { keelson, done } = await openWorkshop(engine);
    const definition = defineWorkflow({
      name: "built",
      inputs: { least: { default: 1 } },
      steps: [
        step.call("look", { value: { orders: [{ n: 1 }, { n: 2 }, { n: 3 }] } }, { id: "shop" }),
        step.forEach(
          "shop.json.orders",
          [
            step.branch(
              "order.n > inputs.least",
              [note("big ${{ order.n }}")],
              [note("small ${{ index }}")],
            ),
          ],
          { as: "order" },
        ),
        step.repeat(5, [look(step.ref("(count.json || `0`) + `1`"), { id: "count" })], {
          until: "count.json == `3`",
        }),
        step.parallel([look("a", { id: "a" }), look("b", { id: "b" })]),
      ],
      result: { both: "${{ a.text }}${{ b.text }}", rounds: step.ref("count.json") },
    });
    const account = await keelson.workflowRun({ definition, inputs: { least: "2" } });

    expect(account).toMatchObject({
      status: "completed",
      workflow: { result: { both: "ab", rounds: 3 }, notDone: [] },
    });
    expect(done).toEqual(["small 0", "small 1", "big 3"]);
    const { journal, database } = keelson.stores;
    const { items } = await journal.query(
      database,
      { projects: "all", sensitivity: "secret" },
      { stream: account.id, limit: 1000 },
    );
    const byKey = {};
    for (const { type, payload } of items)
      if (type.startsWith("step."))
        byKey[payload.key] = `${byKey[payload.key] ?? ""} ${type.slice(5)}`;
    expect(new Set(Object.values(byKey))).toEqual(
      new Set([" intended proposed committed finished"]),
    );
    expect((await keelson.verify()).ok).toBe(true);
  });

  it("ends a step at its timeout, and retries it only if that cannot repeat an effect", async () => {
    const { run, done } = await openWorkshop(engine);
    const guards = { timeout: 0.5, retry: { times: 1, wait: 0 } };
    const read = await run([{ call: "stall", ...guards }]);
    expect(read.error).toMatch(/took over 0.5 s\.$/);
    expect(read.workflow.steps.at(-1).key).toBe("w.1:t1");

    const write = await run([{ call: "hang", ...guards, timeout: 2 }]);
    expect(write.error).toMatch(/may or may not have taken effect/);
    expect([outcomesOf(write), done]).toEqual([["unknown"], ["hung"]]);
  });

  it("takes the first branch of a race to succeed, and stops and cleans up the others", async () => {
    const { run, done } = await openWorkshop(engine);
    const slow = {
      steps: [note("began"), { call: "stall" }, note("too late")],
      cleanUp: [note("put back")],
    };
    const quick = {
      steps: [
        { repeat: 500, until: "all.json", steps: [{ id: "all", call: "notes" }] },
        look("won"),
      ],
    };

    expect(await run([{ race: [flaky(99), slow, quick] }])).toMatchObject({
      status: "completed",
      answer: "won",
    });
    expect(done).toEqual(["began", "put back"]);
    expect((await run([{ race: [flaky(99), { call: "wipe" }] }])).error).toMatch(
      /Every branch failed/,
    );
  });

  it("begins nothing more in other branches once one has failed", async () => {
    const { run, done } = await openWorkshop(engine);
    const account = await run([
      { parallel: [{ steps: [{ sleep: 50 }, note("late")] }, flaky(99)] },
    ]);
    expect([account.error, done]).toEqual(["step 1.parallel.2 (flaky) failed. Down on try 1.", []]);
  });

  it("keeps to its budgets of steps, tokens and time, which no recovery gets around", async () => {
    const { run, done } = await openWorkshop(engine, {
      model: scriptedEngine([{ text: "word ".repeat(200) }]),
    });
    const endless = (one) => [{ repeat: 1000, steps: [one], recover: [note("recovered")] }];
    const cleanUp = [note("tidied")];

    const steps = await run(
      endless(note("x")),
      { budget: { steps: 2 }, cleanUp },
      { maxSteps: 50 },
    );
    expect([steps.error, done]).toEqual([
      "It has used its budget of 2 steps.",
      ["x", "x", "tidied"],
    ]);
    const tokens = await run(endless({ prompt: "Go on." }), {}, { maxTokens: 500 });
    expect([tokens.error, outcomesOf(tokens)]).toEqual([
      "It has used its budget of 500 tokens.",
      ["done", "done", "not_run"],
    ]);
    expect((await run(endless({ call: "stall" }), {}, { maxSeconds: 0.2 })).error).toBe(
      "It has used its budget of 0.2 seconds.",
    );
  });

  it("lets its author's values and its caller's inputs vouch, and neither a result nor an agent's", async () => {
    const { keelson, keyed, run, done } = await openWorkshop(engine);
    const mail = (to) => ({ call: "mail", with: { to } });
    const definition = {
      name: "mail",
      inputs: { to: null },
      steps: [mail("team@example.com"), mail("${{ inputs.to }}")],
    };
    await keelson.workflowInstall({ definition });
    const agent = await keyed({ profile: "agent" });

    expect(
      (await keelson.workflowRun({ workflow: "mail", inputs: { to: "kit@example.com" } })).status,
    ).toBe("completed");
    expect(
      outcomesOf(await agent.workflowRun({ workflow: "mail", inputs: { to: "x@evil.test" } })),
    ).toEqual(["done", "waiting"]);
    expect(
      outcomesOf(
        await agent.workflowRun({ definition: { name: "own", steps: [mail("x@evil.test")] } }),
      ),
    ).toEqual(["waiting"]);
    const found = await run([{ id: "all", call: "notes" }, mail("${{ all.json[1] }}")]);
    expect(found.calls[1].verdict).toMatchObject({
      reason: "value_untrusted",
      source: { tool: "notes" },
    });
    expect(done).toEqual(["team@example.com", "kit@example.com", "team@example.com"]);
    expect(
      (await agent.workflowRun({ definition: { name: "own", steps: [look(1)], verify: "`true`" } }))
        .report.verified,
    ).toBe(false);
  });

  it("predicts steps and verdicts, and leaves nothing that could permit a call", async () => {
    const { keelson, run, done } = await openWorkshop(engine);
    const steps = [
      { forEach: ["a", "b"], steps: [note("${{ item }}")] },
      look("x", { id: "page" }),
      {
        if: "page.text",
        then: [{ call: "mail", with: { to: "${{ page.text }}" } }],
        else: [{ call: "wipe" }],
      },
      { call: "pay", with: { text: "rent" } },
    ];
    const predicted = await keelson.workflowSimulate({ definition: { name: "test", steps } });

    expect(predicted.status).toBe("predicted");
    expect(
      predicted.steps
        .filter(({ verdict }) => verdict)
        .map(({ verdict, dependsOn, when }) =>
          [verdict.verdict, ...dependsOn, when].join(" ").trim(),
        ),
    ).toEqual([...["allow", "allow", "allow", "allow page if so", "deny if not", "ask"]]);
    expect([done, (await keelson.inbox()).items, (await keelson.runsList()).runs]).toEqual([
      [],
      [],
      [],
    ]);
    expect((await run([steps[3]])).status).toBe("waiting");
  });
});
