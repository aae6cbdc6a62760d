import { FULL_GRANT, Id, toBatches } from "@keelson/core-contracts";
import type { StorePart, Transaction } from "@keelson/database";
import { definePortableTables } from "@keelson/database";
import { z } from "zod";
import type { WorkflowDeps } from "./deps.js";

/** Each unfinished run has one job, under the run's own id. The process that holds its lease is the one that drives the run. */
export const RUN_JOB = {
  kind: "workflow.run",
  payload: z.strictObject({ run: Id }),
  /** Only a crash or a database error uses up an attempt, and the count starts again at each wait. */
  maxAttempts: 20,
  concurrency: 4,
};

/** If whoever started a run dies before driving it, a worker takes it after this long. */
const HEAD_START_MS = 30_000;

export function enqueueRun(
  { jobs, now }: Pick<WorkflowDeps, "jobs" | "now">,
  tx: Transaction,
  run: string,
  { priority, isAwaited }: { priority: number; isAwaited: boolean },
) {
  const runAt = now() + (isAwaited ? HEAD_START_MS : 0);
  return jobs.enqueue(tx, RUN_JOB, { run }, { id: run, subject: run, priority, runAt });
}

/**
 * Creates a store part that stores nothing, and wakes each run that a redaction touches. Such a run must
 * fail, and should not wait for a person's answer first. List this part after the journal's.
 */
export function createWakingPart({
  jobs,
  journal,
}: Pick<WorkflowDeps, "jobs" | "journal">): StorePart {
  async function wakeRuns(tx: Transaction, ids: readonly string[]): Promise<string[]> {
    if ((await jobs.unfinished(tx, RUN_JOB.kind)).length === 0) return [];
    const runs = new Set<string>();
    for await (const batch of toBatches(ids, 1000))
      for (const { stream } of (await journal.find(tx, FULL_GRANT, batch)).values())
        if (stream.startsWith("run_")) runs.add(stream);
    for (const run of [...runs].sort()) await jobs.wake(tx, run);
    return [];
  }

  return {
    name: "runs",
    migrations: [],
    erase: (tx, { ids }) => wakeRuns(tx, ids),
    redactText: (tx, _, changed) => wakeRuns(tx, changed),
    ...definePortableTables({}),
  };
}
