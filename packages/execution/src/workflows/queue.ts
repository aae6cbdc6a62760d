import { batches, FULL_GRANT, Id } from "@keelson/core-contracts/internal";
import type { Transaction } from "@keelson/database";
import { portableTables, type StorePart } from "@keelson/database/internal";
import { defineJob, type Jobs } from "@keelson/jobs";
import { z } from "zod";
import type { AgentDeps } from "../loop/deps.js";
import { takeUp } from "./running/take-up.js";

/** If whoever started a run dies before driving it, a worker takes it after this long. */
const HEAD_START_MS = 30_000;

/** An attempt is lost only to a crash or to the database, and the count starts again at each wait. */
const MAX_ATTEMPTS = 20;

/** Each unfinished run has one job, under the run's own id. Whoever holds its lease is the one process that drives the run. */
export function createRunQueue(deps: () => AgentDeps, jobs: () => Jobs) {
  const job = defineJob({
    kind: "workflow.run",
    payload: z.strictObject({ run: Id }),
    maxAttempts: MAX_ATTEMPTS,
    concurrency: 4,
    async run({ run }, turn) {
      const isLast = turn.attempt >= MAX_ATTEMPTS && !turn.isAwaited;
      return { again: await takeUp(deps(), run, { ...turn, isLast }) };
    },
  });

  /** A run of which anything is redacted fails when it is next taken up, and that must not wait for an answer. */
  async function wakeRunsOf(tx: Transaction, ids: readonly string[]): Promise<string[]> {
    if ((await jobs().unfinished(tx, job.kind)).length === 0) return [];
    const runs = new Set<string>();
    for await (const batch of batches(ids, 1000))
      for (const { stream } of (await deps().journal.find(tx, FULL_GRANT, batch)).values())
        if (stream.startsWith("run_")) runs.add(stream);
    for (const run of [...runs].sort()) await jobs().wake(tx, run);
    return [];
  }

  const redacting: StorePart = {
    name: "runs",
    migrations: [],
    erase: (tx, { ids }) => wakeRunsOf(tx, ids),
    strike: (tx, _, changed) => wakeRunsOf(tx, changed),
    ...portableTables({}),
  };

  return {
    job,
    /** It stores nothing. Give it to a redaction, after the journal's part. */
    redacting,
    enqueue: (
      tx: Transaction,
      run: string,
      { priority, isAwaited }: { priority: number; isAwaited: boolean },
    ) =>
      jobs().enqueue(
        tx,
        job,
        { run },
        { id: run, subject: run, priority, runAt: deps().now() + (isAwaited ? HEAD_START_MS : 0) },
      ),
    wake: (tx: Transaction, run: string) => jobs().wake(tx, run),
    runNow: (run: string, signal?: AbortSignal) => jobs().runNow(run, signal),
  };
}
