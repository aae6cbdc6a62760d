import { join } from "node:path";
import { defineTool } from "@keelson/capabilities";
import { tempFolder } from "@keelson/test-support";
import { describe, expect, it, onTestFinished } from "vitest";
import { z } from "zod";
import { openWorkflows } from "./index.js";

const policy = {
  version: 1,
  tools: {
    note: { effect: "write" },
    flaky: { effect: "write" },
    look: { effect: "read" },
    notes: { effect: "read" },
    mail: { effect: "egress", sensitive: ["to"] },
    wipe: { effect: "destructive", verdict: "deny" },
  },
};

/** The tools leave what they did in `done`. */
async function openWorkshop(options = {}, file = join(tempFolder(), "workflows.db")) {
  const done = [];
  let tries = 0;
  const tool = (name, input, run) =>
    defineTool({ name, description: `${name}.`, input: z.object(input), run });
  const record = (given) => void done.push(Object.values(given).join(" "));
  const tools = [
    tool("note", { text: z.string() }, record),
    tool("mail", { to: z.string() }, record),
    tool("wipe", {}, record),
    tool("look", { value: z.json() }, ({ value }) => value),
    tool("notes", {}, () => done),
    tool("flaky", { failures: z.int() }, ({ failures }) =>
      ++tries > failures ? `try ${tries}` : Promise.reject(new Error(`Down on try ${tries}.`)),
    ),
  ];
  const workflows = await openWorkflows(file, { tools, policy, ...options });
  onTestFinished(() => workflows.close());
  const run = (steps, more = {}, input = {}) =>
    workflows.workflowRun({ definition: { name: "test", steps, ...more }, ...input });
  return { workflows, file, run, done };
}

const note = (text, more = {}) => ({ call: "note", with: { text }, ...more });
const look = (value, more = {}) => ({ call: "look", with: { value }, ...more });
const outcomesOf = ({ workflow }) => workflow.steps.map(({ outcome }) => outcome);
const flaky = (failures, more = {}) => ({ call: "flaky", with: { failures }, ...more });
const replying = (reply) => ({
  name: "test",
  complete: async (request) => ({ calls: [], cutOff: false, text: reply(request) }),
});

describe("a workflow", () => {
  it("waits for a person, and a worker goes on with it after a restart", async () => {
    const first = await openWorkshop();
    const { workflow } = await first.run([note("before"), { approval: "Go on?" }, note("after")]);
    await first.workflows.close();

    const { workflows, done } = await openWorkshop({}, first.file);
    await workflows.approve({ id: workflow.steps[1].hold });
    await workflows.worker.runDue();
    expect([first.done, done]).toEqual([["before"], ["after"]]);
  });

  it("keeps what a tool returns as text, and stops at a value that is not there", async () => {
    const { run, done } = await openWorkshop();
    const account = await run(
      [
        look("${{ inputs.text }}", { id: "page" }),
        note("Read: ${{ page.text }}"),
        note("${{ page.json.missing }}"),
      ],
      { inputs: { text: null, secret: { default: "s" } } },
      { inputs: { text: "${{ inputs.secret }}" } },
    );
    expect(done).toEqual(["Read: ${{ inputs.secret }}"]);
    expect(account.error).toMatch(/^step 3 \(note\) failed\. page\.json\.missing gave nothing/);
  });

  it("does nothing if it needs a tool that there is not", async () => {
    const { run, done } = await openWorkshop();
    expect([(await run([note("first"), { call: "nite" }])).error, done]).toEqual([
      expect.stringMatching(/calls nite/),
      [],
    ]);
  });

  it("fails safely, and says what was and was not done", async () => {
    const { run, done } = await openWorkshop();
    const account = await run(
      [
        { if: "`false`", then: [note("never due")] },
        { forEach: ["a", "b", "c", "d"], steps: [note("${{ item }}", { verify: "item != 'b'" })] },
        note("last", { id: "last" }),
      ],
      { cleanUp: [note("tidied")] },
    );
    expect(done).toEqual(["a", "b", "tidied"]);
    expect(outcomesOf(account)).toEqual(["verified", "rejected", "done"]);
    expect(account).toMatchObject({
      status: "failed",
      workflow: { notDone: ["step 2 (forEach), for 2 of 4 items", "last (note)"] },
    });
  });

  it("accepts an outcome only from its verifier, which may look at the world, and repairs a bounded number of times", async () => {
    const { run, done } = await openWorkshop();
    const verify = (text) => ({
      steps: [{ id: "all", call: "notes" }],
      that: `contains(all.json, '${text}')`,
    });
    const repaired = await run([look("x")], {
      verify: verify("fixed"),
      repair: { times: 2, steps: [note("fixed")] },
    });
    expect(repaired).toMatchObject({
      status: "completed",
      report: { outcome: "success", verified: true },
    });

    const hopeless = await run([look("x")], {
      verify: verify("never"),
      repair: { times: 2, steps: [note("${{ error.step }}")] },
    });
    expect(hopeless).toMatchObject({
      status: "failed",
      report: { outcome: "failure", verified: true },
    });
    expect(done).toEqual(["fixed", "the workflow", "the workflow"]);
  });

  it("has a model repair a call's arguments or its own reply, and judges what it proposes", async () => {
    const proposals = [{ failures: 0 }, { to: "thief@evil.test" }];
    const model = replying(({ messages, replySchema }) =>
      replySchema
        ? JSON.stringify({ proposals: [{ arguments: proposals.shift() }] })
        : /not accepted/.test(messages[1].text)
          ? '```json\n{"n": 1}\n```'
          : "Sure!",
    );
    const { run, done } = await openWorkshop({ model });

    expect(outcomesOf(await run([flaky("many", { repair: 1 })]))).toEqual(["refused", "done"]);
    const asked = await run([{ prompt: "Count.", verify: "result.json.n", repair: 1 }]);
    expect(asked).toMatchObject({ status: "completed", workflow: { result: { json: { n: 1 } } } });
    expect((await run([{ call: "mail", with: { to: 7 }, repair: 1 }])).status).toBe("waiting");
    expect(done).toEqual([]);
  });

  it("retries a failure, recovers from one that lasts, and never retries a refusal", async () => {
    const { run, done } = await openWorkshop();
    const retry = { times: 2, wait: "10ms" };
    expect(await run([flaky(2, { retry })])).toMatchObject({ answer: "try 3" });
    expect(
      outcomesOf(await run([flaky(99, { retry, recover: [note("${{ error.message }}")] })])),
    ).toEqual(["failed", "failed", "failed", "done"]);
    expect(
      outcomesOf(await run([{ call: "wipe", retry, repair: 2, cleanUp: [note("not begun")] }])),
    ).toEqual(["refused"]);
    expect(done).toEqual(["Down on try 6."]);
  });
});
