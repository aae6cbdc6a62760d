import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { defineJob } from "@keelson/jobs";
import { tempFolder } from "@keelson/test-support";
import { describe, expect, it, onTestFinished } from "vitest";
import { z } from "zod";
import { createKeelson, scriptedEngine } from "../index.js";

const patiently = { timeout: 30_000 };

async function open(config = {}) {
  const keelson = await createKeelson({ database: join(tempFolder(), "keelson.db"), ...config });
  onTestFinished(() => keelson.close());
  return keelson;
}

const statesOf = async (keelson) =>
  Object.fromEntries((await keelson.status()).subsystems.map(({ name, state }) => [name, state]));

describe("a runtime", () => {
  it("shares nothing with another in the same process", async () => {
    const [one, other] = [await open(), await open()];
    await one.remember({ text: "Only here." });
    await one.close();

    expect((await other.recall({ query: "here" })).results).toEqual([]);
  });

  it("hands events to followers, whose jobs then run", async () => {
    const ran = [];
    const job = defineJob({
      kind: "notify",
      payload: z.string(),
      run: async (id) => void ran.push(id),
    });
    const follower = {
      name: "notifier",
      types: ["memory.written"],
      async handle(tx, events) {
        for (const { stream } of events) await keelson.stores.jobs.enqueue(tx, job, stream);
      },
    };
    const keelson = await open({ jobs: [job], followers: [follower] });
    const { id } = await keelson.remember({ text: "Tell someone." });

    await expect.poll(() => ran, patiently).toEqual([id]);
  });

  it("says which subsystems are absent, degraded or failed", async () => {
    const errors = [];
    const keelson = await open({
      mcpServers: { gone: { command: join(tempFolder(), "none") } },
      followers: [{ name: "broken", handle: () => Promise.reject(new Error("Broken.")) }],
      onError: (error) => errors.push(error.message),
    });
    await keelson.remember({ text: "Anything." });
    await expect.poll(() => errors, patiently).toContain("Broken.");

    expect(await statesOf(keelson)).toEqual({
      database: "ready",
      jobs: "ready",
      followers: "degraded",
      spool: "ready",
      schedules: "ready",
      learning: "ready",
      model: "disabled",
      policy: "disabled",
      providers: "disabled",
      tools: "degraded",
      embeddings: "disabled",
    });
    expect((await keelson.status()).ready).toBe(true);
    await keelson.stores.database.close();
    expect(await keelson.status()).toMatchObject({ ready: false });
  });
});

describe("closing", () => {
  it("lets an operation under way finish, and refuses new ones", async () => {
    const keelson = await open({
      model: scriptedEngine([() => setTimeout(100, { text: "Done." })]),
    });
    const running = keelson.run({ task: "Take a moment." });
    const closing = keelson.close();

    await expect(keelson.recall({ query: "late" })).rejects.toMatchObject({
      code: "runtime_closed",
    });
    expect((await running).status).toBe("completed");
    expect(await closing).toEqual({ unfinished: [] });
  });

  it("cancels an operation that outstays its share, and leaves behind a job that ignores the signal", async () => {
    const started = [];
    const stubborn = defineJob({
      kind: "stubborn",
      payload: z.null(),
      run: () => new Promise(() => started.push("job")),
    });
    const waitForAbort = ({ signal }) =>
      new Promise((_, reject) => started.push("model") && signal.addEventListener("abort", reject));
    const keelson = await open({ jobs: [stubborn], model: scriptedEngine([waitForAbort]) });
    const { database, jobs } = keelson.stores;
    await database.transaction((tx) => jobs.enqueue(tx, stubborn, null));
    const running = keelson.run({ task: "Never end." }).catch((error) => error.code);
    await expect.poll(() => started.length, patiently).toBe(2);

    expect((await keelson.close({ timeoutMs: 400 })).unfinished).toEqual(
      expect.arrayContaining(["operations", "jobs"]),
    );
    expect(await running).toBe("cancelled");
    await expect(jobs.unfinished()).rejects.toMatchObject({ code: "database_closed" });
  });
});

it.each([
  [{ budgets: { perkey: 100 } }, "budgets.perkey is not a known field"],
  [{ policy: { version: 1 } }, "policy must be made by definePolicy"],
])("refuses an option that would otherwise do nothing: %j", async (option, message) => {
  await expect(createKeelson({ database: ":memory:", ...option })).rejects.toThrow(message);
});
