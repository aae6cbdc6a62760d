import type { Clock, Ids } from "@keelson/core-contracts/internal";
import type { Database, Reader } from "@keelson/database";
import { isAmong } from "@keelson/database/internal";

import type { JobResult } from "./job-type.js";
import type { JobRow, Tables } from "./tables.js";
import { dueAt, dueIn, dueNext } from "./timing.js";

export interface LeaseDeps {
  readonly database: Database;
  readonly now: Clock;
  readonly ids: Ids;
  readonly leaseMs: number;
}

/** Every change names the lease, so a worker that has lost its job can no longer touch it. */
export function createLeases({ database, now, ids, leaseMs }: LeaseDeps) {
  const jobs = (reader: Reader) => reader.tables<Tables>().selectFrom("jobs").selectAll();

  /** With an id, that job even before its time, unless another worker has it. */
  const claimable = (reader: Reader, kinds: readonly string[], id?: string) =>
    jobs(reader)
      .where("status", "=", "pending")
      .where(({ eb }) =>
        id === undefined
          ? eb("due_at", "<=", now())
          : eb("id", "=", id).and(eb("lease", "is", null).or("due_at", "<=", now())),
      )
      .where(isAmong("kind", kinds))
      .orderBy("priority", "desc")
      .orderBy("due_at")
      .orderBy("id")
      .limit(1);

  /** `decide` sees the row as it is now, under a lock. With no changes, the job is deleted. */
  const changeOnce = (
    { id, lease }: JobRow,
    decide: (job: JobRow) => Partial<JobRow> | undefined,
  ) =>
    database.transaction(async (tx) => {
      const own = jobs(tx).where("id", "=", id).where("lease", "=", lease);
      const job = await own.modifyEnd(tx.dialect.rowLocks.exclusive).executeTakeFirst();
      if (!job) return false;
      const [tables, changes] = [tx.tables<Tables>(), decide(job)];
      if (changes) await tables.updateTable("jobs").set(changes).where("id", "=", id).execute();
      else await tables.deleteFrom("jobs").where("id", "=", id).execute();
      return true;
    });

  /** A restart of the database breaks one connection, and must not cost the job or have it run again. */
  const change: typeof changeOnce = (job, decide) =>
    changeOnce(job, decide).catch(() => changeOnce(job, decide));

  const FREE = { lease: null, attempts: 0, error: null };
  const nextRound = ({ cron, time_zone }: JobRow, outcome: Partial<JobRow>) =>
    cron && time_zone
      ? { ...FREE, ...dueNext(cron, time_zone, now()), ran_at: now(), woken: 0, ...outcome }
      : undefined;

  return {
    async claim(kinds: readonly string[], id?: string): Promise<JobRow | undefined> {
      // An idle worker only reads, so it never holds up a writer.
      if (!(await claimable(database, kinds, id).executeTakeFirst())) return undefined;
      return database.transaction(async (tx) => {
        const job = await claimable(tx, kinds, id)
          .modifyEnd(tx.dialect.rowLocks.exclusiveOrSkip)
          .executeTakeFirst();
        if (!job) return undefined;
        const claimed = {
          lease: ids("lease"),
          ...dueIn(leaseMs, now()),
          attempts: job.attempts + 1,
          woken: 0,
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

    renew: (job: JobRow) => change(job, () => dueIn(leaseMs, now())),

    /** Gives the job back without counting the attempt. */
    surrender: (job: JobRow) =>
      change(job, ({ attempts }) => ({ lease: null, ...dueIn(0, now()), attempts: attempts - 1 })),

    retry(job: JobRow, error: string) {
      const wait = Math.min(1000 * 2 ** (job.attempts - 1), 3_600_000);
      return change(job, () => ({ lease: null, ...dueIn(wait, now()), error }));
    },

    fail: (job: JobRow, error: string) =>
      change(
        job,
        (own) => nextRound(own, { error, note: null }) ?? { lease: null, status: "failed", error },
      ),

    // What it waits for may have come between its last look and now.
    complete: (job: JobRow, { again, note }: JobResult = {}) =>
      change(job, (own) =>
        again === undefined
          ? nextRound(own, { note: note ?? null })
          : { ...FREE, ...dueAt(own.woken ? now() : again, now()) },
      ),
  };
}
