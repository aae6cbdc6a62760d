import { describe, expect, it } from "vitest";
import { engines } from "../support/engines.ts";
import { redact } from "../support/keelson.ts";
import { holdOf, look, note, openWorkshop, outcomesOf } from "../support/workflows.ts";

const HOUR = 3600;
const failing = { call: "flaky", with: { failures: 99 } };
const retry = { times: 1, wait: 0 };

describe.each(engines)(
  "guards inside one another, and a worker that comes late, on $name",
  (engine) => {
    it("keeps the attempts of an inner retry apart from those of an outer one", async () => {
      const { run, done } = await openWorkshop(engine);
      await run([{ steps: [note("tried"), failing], retry }], { retry });
      expect(done).toHaveLength(4);
    });

    it("does not try a group again in which something was refused, even if that was recovered from", async () => {
      const { run, done } = await openWorkshop(engine);
      await run([note("once"), { call: "wipe", recover: [] }, failing], { retry });
      expect(done).toEqual(["once"]);
    });

    it("still ends a call at its timeout after another branch has failed", async () => {
      const { run } = await openWorkshop(engine, { toolTimeoutMs: 3_600_000 });
      const account = await run([
        { parallel: [{ call: "stall", timeout: 2 }, { steps: [{ sleep: 0.5 }, failing] }] },
      ]);
      expect(account.error).toMatch(/flaky/);
    });

    it("gives a race to whichever branch was ready first", async () => {
      const { keelson, run, work, later, done } = await openWorkshop(engine);
      const racing = (name) =>
        run([
          {
            race: [
              { steps: [{ sleep: "1h" }, note(`${name} lapsed`)] },
              { steps: [{ approval: "Ship?" }, note(`${name} shipped`)] },
            ],
          },
        ]);
      const [early, late] = [await racing("early"), await racing("late")];
      await keelson.approve({ id: holdOf(early) });
      later(2 * HOUR);
      await keelson.approve({ id: holdOf(late) });
      await work(late);
      expect(done.sort()).toEqual(["early shipped", "late lapsed"]);
    });

    it("honours an answer that came within a timeout, and begins no call after one", async () => {
      const { keelson, run, work, later, done } = await openWorkshop(engine);
      const asked = await run([
        look("quick", { timeout: 60 }),
        { approval: "Go?", timeout: "1h" },
        { call: "pay", with: { text: "paid" } },
      ]);
      const bounded = await run([{ approval: "Go?" }, note("too late")], { timeout: "1h" });
      for (const one of [asked, bounded]) await keelson.approve({ id: holdOf(one) });
      later(2 * HOUR);
      await keelson.approve({ id: holdOf(await work(asked)) });
      later(2 * HOUR);

      expect([(await work(asked)).status, (await work(bounded)).error, done]).toEqual([
        "completed",
        "the workflow failed. It took over 3600 s.",
        ["paid"],
      ]);
      const { events } = await keelson.eventsSearch({
        app: "keelson",
        type: "workflow.steps_stopped",
      });
      expect(events).toHaveLength(1);
    });

    it("gives a verifier's verdict to the call that was made again", async () => {
      const { keelson, run, work } = await openWorkshop(engine, {
        atFaultPoint: (point, key) =>
          point === "step.committed" && key === "w.1" && JSON.parse("crash"),
      });
      await run([note("x", { verify: "`false`" })]).catch(() => {});
      const [{ id }] = (await keelson.runsList()).runs;
      await keelson.settle({
        id: holdOf(await keelson.workflowResume({ id })),
        outcome: "not-done",
      });
      expect(outcomesOf(await work({ id }))).toEqual(["not_run", "rejected"]);
    });

    it("writes nothing back that is redacted while it runs", async () => {
      const { keelson, run, later, done } = await openWorkshop(engine);
      const running = run([
        look("Meet at Larch Street", { id: "page" }),
        note("read"),
        { sleep: 50 },
        note("${{ page.text }}"),
      ]);
      await expect.poll(() => done, { timeout: 30_000 }).toEqual(["read"]);
      await redact(keelson, { text: "Larch Street" });
      later(50);

      const account = await running;
      expect([account.error, done]).toEqual([expect.stringMatching(/redacted/), ["read"]]);
      expect(JSON.stringify(account)).not.toContain("Larch");
    });

    it("fails, and cleans up, at a step that is too large to journal", async () => {
      const { run, done } = await openWorkshop(engine);
      const account = await run(
        [note("began"), look(Array(20).fill("${{ pad_left('x', `1000000`) }}"))],
        { cleanUp: [note("tidied")] },
      );
      expect([account.error, done]).toEqual([
        expect.stringMatching(/4 million characters/),
        ["began", "tidied"],
      ]);
    });
  },
);
