import { setImmediate } from "node:timers/promises";
import { createSpool, draft } from "@keelson/event-store";
import { RunStarted } from "@keelson/runs";
import { tempFolder } from "@keelson/test-support";
import { describe, expect, it } from "vitest";
import { engines } from "../support/engines.ts";
import { openKeelson } from "../support/keelson.ts";

const BACKLOG = 60;

/** Two processes' spools on one folder, which has a batch for each of many runs. */
async function openBacklog(engine) {
  const { database, journal } = (await openKeelson(engine)).keelson.stores;
  const counts = { transactions: 0 };
  function transaction(work, options) {
    counts.transactions += 1;
    return database.transaction(work, options);
  }
  const deps = { database: { ...database, transaction }, journal, folder: tempFolder() };
  const [spool, other] = [createSpool(deps), createSpool(deps)];
  other.stop();

  const direct = () => Promise.reject(Object.assign(new Error("Busy."), { code: "database_busy" }));
  function keep(stream) {
    const envelope = { project: "default", stream, actor: "owner", origin: "agent" };
    const events = [draft(RunStarted, { entrance: "gateway" }, envelope)];
    return other.write({ subject: stream, events }, { direct });
  }
  for (let n = 0; n < BACKLOG; n += 1) await keep(`run_${n}`);
  return { spool, other, keep, counts };
}

describe.each(engines)("a spool with a backlog on $name", (engine) => {
  it("writes each batch in one transaction, however many flush it at once", async () => {
    const { spool, counts } = await openBacklog(engine);
    while (spool.inspect().waiting > 0) await Promise.all([1, 2, 3, 4].map(() => spool.flush()));
    expect(counts.transactions).toBe(BACKLOG);
  });

  it("shows at once what this or another process has kept or written", async () => {
    const { spool, other, keep } = await openBacklog(engine);
    expect(spool.listEvents("run_late")).toEqual([]);
    await keep("run_late");
    expect([spool, other].map((one) => one.listEvents("run_late").length)).toEqual([1, 1]);

    await spool.empty();
    expect(spool.inspect().waiting).toBe(0);
    await setImmediate();
    expect(other.inspect().waiting).toBe(0);
  });
});
