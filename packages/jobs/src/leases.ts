import type { Clock, Ids } from "@keelson/core-contracts";
import { type Database, isAmong, type Reader } from "@keelson/database";
import type { JobRow, Tables } from "./tables.js";

export interface LeaseDeps {
  readonly database: Database;
  readonly now: Clock;
  readonly ids: Ids;
  readonly leaseMs: number;
}

/** Every change names the lease, so a worker that has lost its job can no longer touch it. */
export function createLeases({ database, now, ids, leaseMs }: LeaseDeps) {
  const due = (reader: Reader, kinds: readonly string[]) =>
    reader
      .tables<Tables>()
      .selectFrom("jobs")
      .selectAll()
      .where("status", "=", "pending")
      .where("due_at", "<=", now())
      .where(isAmong("kind", kinds))
      .orderBy("due_at")
      .orderBy("id")
      .limit(1);

  const change = (job: JobRow, changes: Partial<JobRow>) =>
    database.transaction(async (tx) => {
      const update = tx.tables<Tables>().updateTable("jobs").set(changes);
      const own = update.where("id", "=", job.id).where("lease", "=", job.lease);
      return (await own.returning("id").executeTakeFirst()) !== undefined;
    });

  return {
    async claim(kinds: readonly string[]): Promise<JobRow | undefined> {
      // An idle worker only reads, so it never holds up a writer.
      if (!(await due(database, kinds).executeTakeFirst())) return undefined;
      return database.transaction(async (tx) => {
        const job = await due(tx, kinds)
          .modifyEnd(tx.dialect.rowLocks.exclusiveOrSkip)
          .executeTakeFirst();
        if (!job) return undefined;
        const claimed = {
          lease: ids("lease"),
          due_at: now() + leaseMs,
          attempts: job.attempts + 1,
        };
        await tx
          .tables<Tables>()
          .updateTable("jobs")
          .set(claimed)
          .where("id", "=", job.id)
          .execute();
        return { ...job, ...claimed };
      });
    },

    renew: (job: JobRow) => change(job, { due_at: now() + leaseMs }),

    /** Gives the job back without counting the attempt. */
    surrender: (job: JobRow) =>
      change(job, { lease: null, due_at: now(), attempts: job.attempts - 1 }),

    retry(job: JobRow, error: string) {
      const wait = Math.min(1000 * 2 ** (job.attempts - 1), 3_600_000);
      return change(job, { lease: null, due_at: now() + wait, error });
    },

    fail: (job: JobRow, error: string) => change(job, { lease: null, status: "failed", error }),

    complete: (job: JobRow) =>
      database.transaction(async (tx) => {
        const jobs = tx.tables<Tables>().deleteFrom("jobs");
        await jobs.where("id", "=", job.id).where("lease", "=", job.lease).execute();
      }),
  };
}
