import { FULL_GRANT } from "@keelson/core-contracts";
import { createStepRunner, runEvents } from "@keelson/runs";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { canRace, contractEngines } from "../support/engines.ts";
import { anEvent, collect, Noted, openStores } from "../support/stores.ts";

const run = { id: "run_1", project: "p", actor: "tester" };
const kind = { kind: "test", proposal: z.string(), result: z.string() };
const crash = () => Promise.reject(new Error("Crash."));

async function runnerOn(engine) {
  const stores = await openStores(engine, { events: [Noted, ...runEvents] });
  const [cause] = await stores.add(anEvent("request"));
  const labels = { origin: "agent", sensitivity: "internal" };
  const performed = [];
  const perform = async () => ({ result: `result ${performed.push(1)}` });
  // A new runner each time, as after a restart.
  const step = (fields) =>
    createStepRunner(stores).step(run, {
      kind,
      key: "1",
      causeId: cause.id,
      labels,
      proposal: "do it",
      idempotent: false,
      perform,
      ...fields,
    });
  const types = async () =>
    (await collect(stores.journal.readStream(stores.database, FULL_GRANT, run.id))).map(
      ({ type }) => type,
    );
  return { ...stores, step, types, performed };
}

describe.each(contractEngines)("the step runner on $name", (engine) => {
  it("has the commit in the journal before it performs, and links result to request", async () => {
    const { step, types, query } = await runnerOn(engine);
    const { result, event } = await step({
      perform: async () => ({ result: (await types()).join() }),
    });

    expect(result).toBe("step.intended,step.proposed,step.committed");
    expect((await query({ ancestorsOf: event.id })).items.map(({ type }) => type)).toEqual([
      "test.noted",
      ...result.split(","),
    ]);
  });

  it("returns a finished step's result without performing it again", async () => {
    const { step, performed } = await runnerOn(engine);

    expect(await step()).toEqual(await step());
    expect(performed).toHaveLength(1);
  });

  it("neither commits nor performs a refused step", async () => {
    const { step, types, performed } = await runnerOn(engine);

    expect(await step({ refuse: async () => ({ result: "no" }) })).toMatchObject({
      outcome: "refused",
      result: "no",
    });
    expect(await types()).toEqual(["step.intended", "step.proposed", "step.finished"]);
    expect(performed).toEqual([]);
  });

  it("retries after a crash only a step that is idempotent", async () => {
    const { step, performed } = await runnerOn(engine);
    await expect(step({ perform: crash })).rejects.toThrow("Crash.");

    await expect(step()).rejects.toMatchObject({ code: "outcome_unknown" });
    await expect(step({ refuse: async () => ({ result: "no" }) })).rejects.toMatchObject({
      code: "outcome_unknown",
    });
    expect(performed).toEqual([]);
    expect((await step({ idempotent: true })).result).toBe("result 1");
  });

  it("will not resume a step with another proposal than the one journaled", async () => {
    const { step, performed } = await runnerOn(engine);
    await expect(step({ refuse: crash })).rejects.toThrow("Crash.");

    await expect(step({ proposal: "something else" })).rejects.toMatchObject({
      code: "event_conflict",
    });
    expect(performed).toEqual([]);
  });

  it.runIf(canRace(engine))("lets one of several runners perform a step", async () => {
    const { step, performed } = await runnerOn(engine);
    await Promise.allSettled([step(), step(), step()]);

    expect(performed).toHaveLength(1);
  });
});
