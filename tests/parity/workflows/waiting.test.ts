import { FULL_GRANT } from "@keelson/core-contracts";
import { TOKEN } from "@keelson/test-support";
import { describe, expect, it } from "vitest";
import { canRace, engines } from "../support/engines.ts";
import { redact } from "../support/keelson.ts";
import { holdOf, look, note, openWorkshop, outcomesOf } from "../support/workflows.ts";

const DAY = 86_400;
const pay = { call: "pay", with: { text: "rent" } };
const patiently = { timeout: 30_000 };

describe.each(engines)("a workflow that waits, on $name", (engine) => {
  it.runIf(canRace(engine))(
    "survives a restart, and goes on elsewhere with the version that it began with",
    async () => {
      const database = await engine.place();
      const first = await openWorkshop(engine, { database });
      const version = (last) => ({
        definition: {
          name: "rent",
          steps: [note("before"), { approval: "Pay?" }, pay, note(last)],
        },
      });
      await first.keelson.workflowInstall(version("old"));
      const started = await first.keelson.workflowRun({ workflow: "rent" });
      await first.keelson.workflowInstall(version("new"));
      await first.keelson.close();

      const { keelson, done } = await openWorkshop(engine, { database, background: true });
      const { id } = started;
      expect((await keelson.runsStatus({ id })).runs[0].state).toBe("waiting");
      expect((await keelson.inbox()).items).toMatchObject([
        { kind: "question", summary: "rent: Pay?" },
      ]);
      for (const kind of ["question", "call"]) {
        await expect.poll(async () => (await keelson.inbox()).items[0]?.kind, patiently).toBe(kind);
        await keelson.approve({ id: (await keelson.inbox()).items[0].id });
      }
      await expect
        .poll(async () => (await keelson.runsShow({ id })).status, patiently)
        .toBe("completed");
      expect([first.done, done]).toEqual([["before"], ["rent", "old"]]);
      expect((await keelson.runsShow({ id })).workflow.version).toBe("1.0.0");
    },
  );

  it("asks nobody again if it stops between using an approval and making the call", async () => {
    let isDoomed = false;
    function atFaultPoint(point) {
      if (!isDoomed || point !== "step.judged") return;
      isDoomed = false;
      throw new Error("Thrown out.");
    }
    const { keelson, run, done } = await openWorkshop(engine, { atFaultPoint });
    const started = await run([pay]);
    await keelson.approve({ id: holdOf(started) });
    isDoomed = true;
    await expect(keelson.workflowResume({ id: started.id })).rejects.toThrow("Thrown out.");
    expect([done, (await keelson.held({ id: holdOf(started) })).status]).toEqual([[], "used"]);

    await keelson.workflowResume({ id: started.id });
    expect([done, (await keelson.inbox()).items]).toEqual([["rent"], []]);
  });

  it("uses an approval for its own step alone, however late it comes, and counts no waiting as work", async () => {
    const { keelson, run, work, later, done } = await openWorkshop(engine);
    const [one, other] = [await run([pay, pay], { budget: { seconds: 600 } }), await run([pay])];
    later(3 * DAY);
    expect(await keelson.approve({ id: holdOf(one) })).toMatchObject({ workflowRun: one.id });

    expect(outcomesOf(await work(one))).toEqual(["done", "waiting"]);
    expect([outcomesOf(await work(other)), done]).toEqual([["waiting"], ["rent"]]);
  });

  it.each([pay, { approval: "Pay?" }])(
    "fails when %j is declined, or is not answered in seven days",
    async (step) => {
      const { keelson, run, work, later, done } = await openWorkshop(engine);
      const [declined, ignored] = [
        await run([step, note("after")]),
        await run([step, note("after")]),
      ];
      await keelson.decline({ id: holdOf(declined) });
      expect((await work(declined)).error).toMatch(/A person declined it/);
      later(7 * DAY + 1);
      expect((await work(ignored)).error).toMatch(/Nobody answered/);
      expect([done, (await keelson.inbox()).items]).toEqual([[], []]);
    },
  );

  it("goes on in other branches meanwhile, and takes back a question whose time is up", async () => {
    const { keelson, run, work, later, done } = await openWorkshop(engine);
    const started = await run([
      {
        parallel: [
          { approval: "Pay?", timeout: "1h", recover: [note("gave up")] },
          { steps: [{ sleep: "2h" }, note("woke")] },
          note("beside"),
        ],
      },
    ]);
    expect([started.status, done]).toEqual(["waiting", ["beside"]]);
    later(3601);
    expect([(await work(started)).status, (await keelson.inbox()).items]).toEqual(["waiting", []]);
    later(3600);
    expect([(await work(started)).status, done]).toEqual([
      "completed",
      ["beside", "gave up", "woke"],
    ]);
  });

  it("waits for a withheld result to be released", async () => {
    const { keelson, run, work, done } = await openWorkshop(engine);
    const started = await run([{ id: "page", call: "diary" }, note("${{ page.text }}")]);
    await keelson.approve({ id: holdOf(started) });
    await work(started);
    expect(done).toEqual(["Dear diary"]);
  });

  it("asks a person about a call that never answered, and repeats it only on their word", async () => {
    const { keelson, run, work, done } = await openWorkshop(engine, { toolTimeoutMs: 300 });
    const started = await run([{ call: "hang", retry: 3 }, note("after")]);
    const id = holdOf(started);
    expect((await keelson.inbox()).items).toMatchObject([{ id, kind: "outcome" }]);
    await expect(keelson.approve({ id })).rejects.toThrow(/keelson settle/);

    await keelson.settle({ id, outcome: "not-done" });
    await keelson.settle({ id: holdOf(await work(started)), outcome: "done" });
    expect([outcomesOf(await work(started)), done]).toEqual([
      ["not_run", "done", "done"],
      ["hung", "hung", "after"],
    ]);
  });

  it("is paused and cancelled from outside, and still cleans up", async () => {
    const { keelson, run, work, done } = await openWorkshop(engine);
    const started = await run([note("one"), { approval: "Two?" }, note("two"), pay], {
      cleanUp: [note("tidied")],
    });
    const { id } = started;
    await keelson.runsPause({ id });
    await keelson.approve({ id: holdOf(started) });
    expect([(await work(started)).status, done]).toEqual(["paused", ["one"]]);
    await keelson.runsResume({ id });
    await work(started);

    await keelson.runsCancel({ id });
    expect((await keelson.inbox()).items).toEqual([]);
    expect([(await work(started)).status, done]).toEqual(["cancelled", ["one", "two", "tidied"]]);
  });

  it("ends the step under way when it is cancelled, and is paused when someone attached to it leaves", async () => {
    const { keelson, done } = await openWorkshop(engine);
    const definition = { name: "test", steps: [note("began"), { call: "stall" }] };
    const leaving = new AbortController();
    const running = keelson.workflowRun({ definition, attached: true }, { signal: leaving.signal });
    await expect.poll(() => done, patiently).toEqual(["began"]);
    leaving.abort();
    const { id, status } = await running;
    expect(status).toBe("paused");

    const again = keelson.workflowResume({ id });
    await expect
      .poll(async () => (await keelson.runsStatus({ id })).runs[0].state, patiently)
      .toBe("running");
    await keelson.runsCancel({ id });
    expect([(await again).status, done]).toEqual(["cancelled", ["began"]]);
  });

  it("lasts through its key's rotation, and not through its holder's demotion", async () => {
    const { keelson, work, done } = await openWorkshop(engine);
    const { key, id, entityId } = await keelson.keyCreate({ name: "bot" });
    const definition = {
      name: "test",
      steps: [{ approval: "One?" }, note("one"), { approval: "Two?" }, note("two")],
    };
    const started = await keelson.as(await keelson.authenticate(key)).workflowRun({ definition });
    await keelson.keyRotate({ id });
    await keelson.approve({ id: holdOf(started) });
    await keelson.approve({ id: holdOf(await work(started)) });
    await keelson.entityDemote({ entity: entityId });

    expect([(await work(started)).error, done]).toEqual([
      "Whoever started it has lost access.",
      ["one"],
    ]);
  });

  it("is taken up by priority", async () => {
    const { run, work, done } = await openWorkshop(engine);
    await run([note("low")], { priority: -1 }, { detach: true });
    await run([note("usual")], {}, { detach: true });
    await work(await run([note("high")], {}, { detach: true, priority: 5 }));
    expect(done).toEqual(["high", "usual", "low"]);
  });

  it("stores no credential, and does not act on text that was redacted meanwhile", async () => {
    const { keelson, run, work, done } = await openWorkshop(engine);
    await expect(run([note(TOKEN)])).rejects.toMatchObject({ code: "credential_refused" });
    const started = await run([
      look("Meet at Larch Street", { id: "page" }),
      { approval: "Send?" },
      note("${{ page.text }}"),
    ]);
    await redact(keelson, { text: "Larch Street" });
    await keelson.approve({ id: holdOf(started) });
    expect([(await work(started)).error, done]).toEqual([expect.stringMatching(/redacted/), []]);
  });

  it.each(["its words", "an event"])(
    "ends without an answer after a redaction of %s, and takes back its question",
    async (what) => {
      const { keelson, run, work } = await openWorkshop(engine);
      const started = await run([look("Meet at Larch Street"), { approval: "Send?" }]);
      const other = await run([{ approval: "Stay?" }]);
      const { journal, database } = keelson.stores;
      const { items } = await journal.query(database, FULL_GRANT, {
        stream: started.id,
        types: ["step.intended"],
      });
      await redact(
        keelson,
        what === "an event" ? { ids: [items[0].id] } : { text: "Larch Street" },
      );

      expect((await work(started)).error).toMatch(/redacted/);
      expect((await keelson.inbox()).items.map(({ id }) => id)).toEqual([holdOf(other)]);
    },
  );
});
