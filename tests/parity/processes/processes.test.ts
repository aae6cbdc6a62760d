import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { FULL_GRANT } from "@keelson/core-contracts";
import { migrate } from "@keelson/database";
import { createJobs } from "@keelson/jobs";
import { filesystemServer, runNode, startNode, tempFolder } from "@keelson/test-support";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { canRace, engines } from "../support/engines.ts";
import { anEvent, collect, storesOn } from "../support/stores.ts";

const script = (name) => fileURLToPath(new URL(name, import.meta.url));
const patiently = { timeout: 30_000, interval: 5 };
const upTo = (count) => Array.from({ length: count }, (_, n) => n);

async function startWriters(place, names, count) {
  const writers = names.map((name) => startNode([script("writer.js"), place, name, `${count}`]));
  await expect
    .poll(() => writers.every(({ output }) => output.stderr.includes("ready")), patiently)
    .toBe(true);
  for (const { child } of writers) child.stdin.end();
  return writers;
}

const payloadsIn = async ({ journal, database }, stream) =>
  (await collect(journal.readStream(database, FULL_GRANT, stream))).map(({ payload }) => payload);

describe.each(engines)("separate processes on $name", (engine) => {
  const test = it.runIf(canRace(engine));

  test("lose nothing when four create one store and append to one stream at once", async () => {
    const place = await engine.place();
    const names = ["a", "b", "c", "d"];
    const writers = await startWriters(place, names, 100);

    await expect
      .poll(() => writers.some(({ output }) => output.stdout !== ""), patiently)
      .toBe(true);
    const stores = await storesOn(await engine.connect(place));
    const followed = [];
    const follower = { name: "live", handle: async (_, events) => void followed.push(...events) };
    while (writers.some(({ child }) => child.exitCode === null)) {
      await stores.journal.catchUp(stores.database, follower);
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
    for (const { ended } of writers)
      expect(await ended).toMatchObject({ code: 0, stderr: "ready\n" });
    await stores.journal.catchUp(stores.database, follower);

    const shared = await payloadsIn(stores, "shared");
    for (const name of names) {
      expect(shared.filter(({ writer }) => writer === name).map(({ n }) => n)).toEqual(upTo(100));
    }
    expect(await stores.journal.part.verify(stores.database)).toEqual({
      checked: 800,
      problems: [],
    });
    expect(followed).toHaveLength(800);
    expect(
      followed.filter(({ stream }) => stream === "shared").map(({ payload }) => payload),
    ).toEqual(shared);
  });

  test("lose no acknowledged event, and keep no half batch, when killed mid-write", async () => {
    const place = await engine.place();
    const names = ["a", "b", "c"];
    const writers = await startWriters(place, names, 1e9);
    for (const { child, output } of writers) {
      await expect.poll(() => output.stdout.split("\n").length, patiently).toBeGreaterThan(20);
      child.kill("SIGKILL");
    }
    const endings = await Promise.all(writers.map(({ ended }) => ended));

    const stores = await storesOn(await engine.connect(place));
    // This also waits for a commit that was already on its way to the server.
    await stores.add(anEvent({ writer: "afterwards" }, { stream: "shared" }));
    const shared = await payloadsIn(stores, "shared");
    for (const [index, { stdout, signal }] of endings.entries()) {
      const acknowledged = stdout.trim().split("\n").length;
      const own = await payloadsIn(stores, names[index]);
      expect(signal).toBe("SIGKILL");
      expect([acknowledged, acknowledged + 1]).toContain(own.length);
      expect(own.map(({ n }) => n)).toEqual(upTo(own.length));
      expect(shared.filter(({ writer }) => writer === names[index])).toEqual(own);
    }
    expect((await stores.journal.part.verify(stores.database)).problems).toEqual([]);
  });

  test("never run one job together, whether it is queued or recurs", async () => {
    const [place, log] = [await engine.place(), join(tempFolder({ log: "" }), "log")];
    const database = await engine.connect(place);
    const jobs = createJobs({ database, types: [] });
    await migrate(database, [jobs.part]);
    const since = `${Date.now()}`;
    const workers = upTo(3).map(() => startNode([script("worker.js"), place, log, since]));
    await expect.poll(() => workers.every(({ output }) => output.stdout), patiently).toBeTruthy();
    await database.transaction(async (tx) => {
      for (const n of upTo(60))
        await jobs.enqueue(tx, { kind: "test", payload: z.string() }, `job${n}`);
    });

    const lines = () =>
      readFileSync(log, "utf8")
        .trim()
        .split("\n")
        .map((line) => line.split(" "));
    const of = (job) => lines().flatMap(([name, what]) => (name === job ? what : []));
    await expect
      .poll(async () => (await jobs.unfinished()).length === 0 && of("cron").length >= 6, {
        timeout: 40_000,
      })
      .toBe(true);
    for (const { child } of workers) child.stdin.end();
    for (const { ended } of workers) expect(await ended).toMatchObject({ code: 0, stderr: "" });

    for (const n of upTo(60)) expect(of(`job${n}`)).toEqual(["begins", "ends"]);
    expect(of("cron").join(" ")).toMatch(/^(begins ends ?)+$/);
    expect(new Set(lines().map(([, , pid]) => pid)).size).toBeGreaterThan(1);
  });

  test("exit by themselves after close()", async () => {
    const server = JSON.stringify(filesystemServer(tempFolder()));
    const { code, stdout, stderr } = await runNode([
      script("embedder.js"),
      await engine.place(),
      server,
    ]);

    expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
    expect(JSON.parse(stdout)).toEqual({ outcome: "done", unfinished: [] });
  });
});
