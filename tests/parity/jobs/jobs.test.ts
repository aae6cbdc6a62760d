import { once } from "node:events";
import { migrate } from "@keelson/database";
import { createJobs, defineJob } from "@keelson/jobs";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { canRace, contractEngines } from "../support/engines.ts";
import { gate } from "../support/gate.ts";

async function queueOn(engine, run, { maxAttempts, leaseMs = 60_000 } = {}) {
  const database = await engine.open();
  const clock = { now: 0 };
  const type = defineJob({ kind: "test", payload: z.object({ n: z.int() }), maxAttempts, run });
  const worker = (types = [type]) => createJobs({ database, types, leaseMs, now: () => clock.now });
  const jobs = worker();
  await migrate(database, [jobs.part]);
  const enqueue = (n, options) =>
    database.transaction((tx) => jobs.enqueue(tx, type, { n }, options));
  return { database, clock, type, jobs, worker, enqueue };
}

describe.each(contractEngines)("jobs on $name", (engine) => {
  it("runs a job only if the transaction that enqueued it committed, and only when it is due", async () => {
    const ran = [];
    const { database, jobs, type, enqueue, clock } = await queueOn(
      engine,
      async ({ n }) => void ran.push(n),
    );
    await enqueue(1, { runAt: 500 });
    await enqueue(2);
    const abandoned = database.transaction((tx) =>
      jobs.enqueue(tx, type, { n: 3 }).then(() => Promise.reject(new Error("No."))),
    );
    await expect(abandoned).rejects.toThrow("No.");
    await expect(enqueue("four")).rejects.toMatchObject({ code: "invalid_input" });

    await jobs.runDue();
    expect(ran).toEqual([2]);
    clock.now = 500;
    await jobs.runDue();
    expect(ran).toEqual([2, 1]);
    expect(await jobs.unfinished()).toEqual([]);
  });

  it("refuses an id that is taken, and a payload that JSON would change", async () => {
    const { database, jobs, enqueue } = await queueOn(engine, async () => {});
    await enqueue(1, { id: "own" });
    const dated = defineJob({ kind: "dated", payload: z.date(), run: async () => {} });

    await expect(enqueue(2, { id: "own" })).rejects.toMatchObject({ code: "job_exists" });
    await expect(database.transaction((tx) => jobs.enqueue(tx, dated, new Date()))).rejects.toThrow(
      /once stored as JSON/,
    );
  });

  it("waits longer after each failure, then gives up and keeps the error", async () => {
    const { jobs, enqueue, clock } = await queueOn(
      engine,
      () => Promise.reject(new Error("Down.")),
      { maxAttempts: 3 },
    );
    await enqueue(1);

    const attempts = [];
    for (const now of [0, 999, 1000, 2999, 3000, 1e9]) {
      clock.now = now;
      attempts.push(await jobs.runDue());
    }
    expect(attempts).toEqual([1, 0, 1, 0, 1, 0]);
    expect(await jobs.unfinished()).toMatchObject([
      { status: "failed", attempts: 3, error: "Down." },
    ]);
  });

  it("passes a job on when its lease runs out, and ignores the first worker from then on", async () => {
    const stalled = gate();
    const run = (_, { attempt }) =>
      attempt === 1 ? stalled.wait() : Promise.reject(new Error("Second."));
    const { jobs, worker, enqueue, clock } = await queueOn(engine, run);
    await enqueue(1);
    const first = jobs.runDue();
    await stalled.reached;

    clock.now = 59_999;
    expect(await worker().runDue()).toBe(0);
    clock.now = 60_000;
    expect(await worker().runDue()).toBe(1);
    stalled.open();
    await first;

    expect(await jobs.unfinished()).toMatchObject([
      { status: "pending", attempts: 2, error: "Second." },
    ]);
  });

  it("renews the lease of a job that is still running", async () => {
    const working = gate();
    const { database, jobs, worker, enqueue, clock } = await queueOn(engine, working.wait, {
      leaseMs: 30,
    });
    await enqueue(1);
    const running = jobs.runDue();
    await working.reached;

    clock.now = 20;
    const dueAt = async () => (await jobs.part.dump(database).next()).value.row.due_at;
    await expect.poll(dueAt, { timeout: 30_000 }).toBe(50);
    clock.now = 40;
    expect(await worker().runDue()).toBe(0);
    working.open();
    await running;
  });

  it.each(["throws", "returns"])(
    "gives a job back uncounted if it %s when told to stop",
    async (end) => {
      const stopping = new AbortController();
      const { jobs, enqueue } = await queueOn(engine, async (_, { signal }) => {
        const aborted = once(signal, "abort");
        stopping.abort();
        await aborted;
        if (end === "throws") signal.throwIfAborted();
      });
      await enqueue(1);
      await jobs.runDue(stopping.signal);

      expect(await jobs.unfinished()).toMatchObject([
        { status: "pending", attempts: 0, error: null },
      ]);
    },
  );

  it("tells a worker that was held up that its job has passed on, before it does anything more", async () => {
    const [stalled, effects] = [gate(), []];
    const { jobs, worker, enqueue, clock } = await queueOn(
      engine,
      async (_, { attempt, confirmLease }) => {
        if (attempt === 1) await stalled.wait();
        await confirmLease();
        effects.push(attempt);
      },
    );
    await enqueue(1);
    const first = jobs.runDue();
    await stalled.reached;
    clock.now = 60_000;
    await worker().runDue();
    stalled.open();
    await first;
    expect(effects).toEqual([2]);
  });

  it("lets a job wait until it is woken, and loses no waking that comes while it runs", async () => {
    let runs = 0;
    const wake = () => database.transaction((tx) => jobs.wake(tx, "own"));
    const { database, jobs, enqueue } = await queueOn(engine, async () => {
      if (++runs === 1) await wake();
      return { again: Infinity };
    });
    await enqueue(1, { id: "own" });
    expect([await jobs.runDue(), await jobs.runDue()]).toEqual([2, 0]);
    await wake();
    expect([await jobs.runDue(), await jobs.runNow("own"), await jobs.runNow("none")]).toEqual([
      1,
      true,
      false,
    ]);
  });

  it("moves a recurring job on to its next time even when it fails, and keeps that time across restarts", async () => {
    const { database, jobs, type, clock } = await queueOn(
      engine,
      () => Promise.reject(new Error("Down.")),
      { maxAttempts: 1 },
    );
    const recur = (cron) =>
      database.transaction((tx) =>
        jobs.recur(tx, type, { n: 1 }, { id: "r", cron, timeZone: "UTC" }),
      );
    await recur("@hourly");
    clock.now = 5.5 * 3_600_000;
    await recur("@hourly");

    expect(await jobs.runDue()).toBe(1);
    expect(await jobs.recurring()).toMatchObject([{ nextAt: 6 * 3_600_000, error: "Down." }]);
    await recur("@daily");
    expect([(await jobs.recurring())[0].nextAt, await jobs.unfinished()]).toEqual([86_400_000, []]);
  });

  it("leaves a kind that it does not know, and drops a job whose subject is erased", async () => {
    const { database, jobs, worker, enqueue } = await queueOn(engine, async () => {});
    const id = await enqueue(1, { subject: "mem_1" });

    expect(await worker([]).runDue()).toBe(0);
    expect(await database.transaction((tx) => jobs.part.erase(tx, { ids: ["mem_1"] }))).toEqual([
      id,
    ]);
    expect(await jobs.runDue()).toBe(0);
  });

  it.runIf(canRace(engine))("runs each job once among four workers", async () => {
    const ran = [];
    const { worker, enqueue } = await queueOn(engine, async ({ n }) => void ran.push(n));
    const numbers = Array.from({ length: 30 }, (_, n) => n);
    for (const n of numbers) await enqueue(n);
    await Promise.all([1, 2, 3, 4].map(() => worker().runDue()));

    expect(ran.sort((a, b) => a - b)).toEqual(numbers);
  });
});
