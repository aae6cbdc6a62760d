import { migrate } from "@keelson/database";
import { createJobs, defineJob } from "@keelson/jobs";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { contractEngines } from "../support/engines.ts";
import { gate } from "../support/gate.ts";
import { anEvent, openStores } from "../support/stores.ts";

const HOUR = 3_600_000;
const TODAY = Date.UTC(2026, 5, 1, 12);
const YEARS_AHEAD = Date.UTC(2036, 5, 1, 12);

describe.each(contractEngines)("a clock that jumps, on $name", (engine) => {
  async function queue(run) {
    const database = await engine.open();
    const clock = { now: YEARS_AHEAD };
    const type = defineJob({ kind: "test", payload: z.string(), run });
    const jobs = createJobs({ database, types: [type], leaseMs: HOUR, now: () => clock.now });
    await migrate(database, [jobs.part]);
    return {
      jobs,
      enqueue: (name, options) =>
        database.transaction((tx) => jobs.enqueue(tx, type, name, options)),
      recur: (cron) =>
        database.transaction((tx) => jobs.recur(tx, type, "", { id: "r", cron, timeZone: "UTC" })),
      runAt(time) {
        clock.now = time;
        return jobs.runDue();
      },
    };
  }

  it("still runs a job that was due at once, and keeps a time that was named", async () => {
    const ran = [];
    const { enqueue, runAt } = await queue(async (name) => void ran.push(name));
    await enqueue("at once");
    await enqueue("named", { runAt: YEARS_AHEAD + HOUR });

    await runAt(TODAY);
    await runAt(TODAY + 2 * HOUR);
    expect(ran).toEqual(["at once"]);
    await runAt(YEARS_AHEAD + HOUR);
    expect(ran).toEqual(["at once", "named"]);
  });

  it("keeps the length of a retry's wait", async () => {
    const { enqueue, runAt } = await queue(() => Promise.reject(new Error("Down.")));
    await enqueue("");
    await runAt(YEARS_AHEAD);

    expect([await runAt(TODAY), await runAt(TODAY + 1000)]).toEqual([0, 1]);
  });

  it("lets a silent worker's lease run out after its usual length, and no sooner", async () => {
    const stalled = gate();
    const { enqueue, runAt } = await queue(async (_, { attempt }) =>
      attempt === 1 ? stalled.wait() : undefined,
    );
    await enqueue("");
    const first = runAt(YEARS_AHEAD);
    await stalled.reached;

    expect([await runAt(TODAY), await runAt(TODAY + HOUR)]).toEqual([0, 1]);
    stalled.open();
    await first;
  });

  it("runs a recurring job once for a jump forwards, and goes on from the corrected time", async () => {
    const { jobs, recur, runAt } = await queue(async () => {});
    await recur("0 13 * * *");

    expect([await runAt(YEARS_AHEAD + 1000 * HOUR), await runAt(TODAY)]).toEqual([1, 0]);
    expect(await jobs.recurring()).toMatchObject([{ nextAt: TODAY + HOUR }]);
  });

  it("does not run a recurring job twice for a small step back over its time", async () => {
    const { recur, runAt } = await queue(async () => {});
    await recur("0 13 * * *");

    expect([
      await runAt(YEARS_AHEAD + HOUR),
      await runAt(YEARS_AHEAD),
      await runAt(YEARS_AHEAD + HOUR),
    ]).toEqual([1, 0, 0]);
  });

  it("keeps a stream's events and an artifact's versions in the order of writing", async () => {
    let now;
    const stores = await openStores(engine, { now: () => now });
    const { add, store, query, payloads, journal, artifacts, database } = stores;
    for (const [text, time] of [
      ["first", YEARS_AHEAD],
      ["second", TODAY],
      ["third", TODAY - HOUR],
    ]) {
      now = time;
      await add(anEvent(text));
      await store("skill", text);
    }

    const newest = { stream: "s", order: "newest", limit: 2 };
    expect(await payloads(newest)).toEqual(["third", "second"]);
    expect(await payloads({ ...newest, cursor: (await query(newest)).cursor })).toEqual(["first"]);
    expect(
      (await artifacts.get(database, { projects: "all", sensitivity: "secret" }, "skill")).body
        .text,
    ).toBe("third");
    expect((await journal.part.verify(database)).problems).toEqual([]);
  });
});
