import type { Clock } from "@keelson/core-contracts";
import type { Database, Transaction } from "@keelson/database";
import { defineJob, type Jobs } from "@keelson/jobs";
import { z } from "zod";

const EVERY_MS = 6 * 3_600_000;

/** A job that applies the retention rules, and then leaves the next one. */
export function retentionWork(
  { database, now }: { database: Database; now: Clock },
  apply: (signal: AbortSignal) => Promise<unknown>,
  jobs: () => Jobs,
) {
  /** Unless more than `own` are pending already. */
  async function leave(tx: Transaction, runAt: number, own: number) {
    await tx.lock("retention job");
    const pending = (await jobs().unfinished(tx)).filter(
      ({ kind, status }) => kind === job.kind && status === "pending",
    );
    if (pending.length <= own) await jobs().enqueue(tx, job, null, { runAt });
  }

  const job = defineJob({
    kind: "history.retention",
    payload: z.null(),
    maxAttempts: 1000,
    async run(_, { signal }): Promise<void> {
      await apply(signal);
      await database.transaction((tx) => leave(tx, now() + EVERY_MS, 1));
    },
  });
  return { job, schedule: (tx: Transaction) => leave(tx, now(), 0) };
}
