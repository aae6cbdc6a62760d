import { OWNER } from "@keelson/core-contracts";
import { definePolicy } from "@keelson/runtime";
import { describe, expect, it } from "vitest";
import { contractEngines } from "../support/engines.ts";
import { openProxy, user } from "../support/gateway.ts";
import { clockAt, openKeelson } from "../support/keelson.ts";
import { holdOf, look, note, openWorkshop } from "../support/workflows.ts";

const [RIGHT, WRONG] = ["2027-03-01T12:00:00Z", "2031-03-01T12:00:00Z"];
const YEAR = 365 * 86_400;

const policy = definePolicy({
  version: 1,
  tools: {
    ping: { effect: "write", rate: { calls: 1, seconds: 60 } },
    price: { effect: "read", cacheSeconds: 60 },
  },
});

async function guarded(engine, now, tools) {
  const { keelson } = await openKeelson(engine, { policy, now });
  const conversation = keelson.gate.conversation(OWNER, { entrance: "test", conversation: "c" });
  const behind = (name) => async () => {
    const execute = async () => ({ value: tools[name](), isError: false });
    const { output, message } = await conversation.call(
      { id: "1", name, arguments: "{}" },
      execute,
    );
    if (!output) throw new Error(message);
    return output.value;
  };
  return { ping: behind("ping"), price: behind("price") };
}

describe.each(contractEngines)("a checkpoint on $name whose clock was ahead", (engine) => {
  it("neither lifts a rate nor keeps it for longer than its own time", async () => {
    const clock = clockAt(WRONG);
    const { ping } = await guarded(engine, clock.now, { ping: () => "pong" });
    await ping();

    clock.set(RIGHT);
    await expect(ping()).rejects.toThrow("try again in 60 s");
    clock.set("2027-03-01T12:01:01Z");
    expect(await ping()).toBe("pong");
  });

  it("does not reuse a result for longer than its own time", async () => {
    const clock = clockAt(WRONG);
    let asked = 0;
    const { price } = await guarded(engine, clock.now, { price: () => ++asked });
    expect([await price(), await price()]).toEqual([1, 1]);

    clock.set(RIGHT);
    expect([await price(), await price()]).toEqual([2, 2]);
  });
});

describe.each(contractEngines)("a clock that jumps, on $name", (engine) => {
  it("keeps spent tokens for a day from when it is set back, and no longer", async () => {
    const clock = clockAt(WRONG);
    const long = [user("word ".repeat(60))];
    const usage = { prompt_tokens: 1000, completion_tokens: 0 };
    const choices = [
      { index: 0, message: { role: "assistant", content: "Hi." }, finish_reason: "stop" },
    ];
    const reply = (response) => response.end(JSON.stringify({ choices, usage }));
    const { chat } = await openProxy(engine, () => reply, {
      budgets: { perKey: 1000 },
      now: clock.now,
    });
    expect((await chat(long)).status).toBe(200);

    clock.set(RIGHT);
    expect((await chat(long)).status).toBe(429);
    clock.set("2027-03-02T12:01:00Z");
    expect((await chat(long)).status).toBe(200);
  });

  it("starts a schedule's runs again once it is set back", async () => {
    const { keelson, later } = await openWorkshop(engine);
    await keelson.workflowInstall({ definition: { name: "chore", steps: [look("x")] } });
    await keelson.scheduleSet({ name: "chore", cron: "@daily" });
    const fire = async () => (await keelson.scheduleRun({ name: "chore" })).run.id;
    later(YEAR);
    const ahead = await fire();

    later(-YEAR);
    expect(new Set([ahead, await fire(), await fire()]).size).toBe(3);
    expect((await keelson.runsList()).runs).toHaveLength(3);
  });

  it("goes on at once with an answer that was given while it was ahead", async () => {
    const { keelson, run, later, done } = await openWorkshop(engine);
    const started = await run([{ approval: "Go?" }, note("after")]);
    later(86_400);
    await keelson.approve({ id: holdOf(started) });

    later(-86_400);
    expect((await keelson.workflowResume({ id: started.id })).status).toBe("completed");
    expect(done).toEqual(["after"]);
  });

  it("repeats no step, and takes a question that has lapsed for no answer", async () => {
    const { keelson, run, work, later, done } = await openWorkshop(engine);
    const started = await run([note("one"), { sleep: "1h" }, { approval: "Go?" }, note("two")]);
    later(-YEAR);
    expect((await keelson.workflowResume({ id: started.id })).status).toBe("waiting");

    later(2 * YEAR);
    expect(holdOf(await work(started))).toMatch(/^apr_/);
    later(YEAR);
    expect((await work(started)).error).toMatch(/Nobody answered/);
    expect([done, (await keelson.verify()).ok]).toEqual([["one"], true]);
  });
});
