import type { Clock, IdGenerator } from "@keelson/core-contracts";
import { type Database, isAmong, type Reader } from "@keelson/database";
import type { JobResult } from "./job-type.js";
import type { JobRow, Tables } from "./tables.js";
import { scheduleAfterWait, scheduleAtTime, scheduleNextCronRun } from "./timing.js";

export interface LeaseDeps {
  readonly database: Database;
  readonly now: Clock;
  readonly ids: IdGenerator;
  readonly leaseMs: number;
}

/** Every change must match the job's lease. A worker that has lost the job changes nothing, and gets false. */
export interface Leases {
  /** Takes the lease on the next due job of these kinds, or on the job with this id. */
  claim(kinds: readonly string[], id?: string): Promise<JobRow | undefined>;
  renew(job: JobRow): Promise<boolean>;
  /** Gives the job back without counting the attempt. */
  surrender(job: JobRow): Promise<boolean>;
  retry(job: JobRow, error: string): Promise<boolean>;
  fail(job: JobRow, error: string): Promise<boolean>;
  complete(job: JobRow, result?: JobResult): Promise<boolean>;
}

export function createLeases({ database, now, ids, leaseMs }: LeaseDeps): Leases {
  const jobs = (reader: Reader) => reader.tables<Tables>().selectFrom("jobs").selectAll();

  /**
   * Selects the next job that is due. With an id, it selects that job even if it is not due, unless
   * another worker holds it.
   */
  const selectClaimable = (reader: Reader, kinds: readonly string[], id?: string) =>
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

  /** `decide` sees the current row, under a lock. If it returns undefined, the job is deleted. */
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

  /** Tries twice, because a database restart breaks one connection, and that must not lose the job or run it again. */
  const change: typeof changeOnce = (job, decide) =>
    changeOnce(job, decide).catch(() => changeOnce(job, decide));

  const FREE = { lease: null, attempts: 0, error: null };
  const planNextRun = ({ cron, time_zone }: JobRow, outcome: Partial<JobRow>) =>
    cron && time_zone
      ? {
          ...FREE,
          ...scheduleNextCronRun(cron, time_zone, now()),
          ran_at: now(),
          woken: 0,
          ...outcome,
        }
      : undefined;

  return {
    async claim(kinds, id) {
      // An idle worker only reads, so it never holds up a writer.
      if (!(await selectClaimable(database, kinds, id).executeTakeFirst())) return undefined;
      return database.transaction(async (tx) => {
        const job = await selectClaimable(tx, kinds, id)
          .modifyEnd(tx.dialect.rowLocks.exclusiveOrSkip)
          .executeTakeFirst();
        if (!job) return undefined;
        const claimed = {
          lease: ids("lease"),
          ...scheduleAfterWait(leaseMs, now()),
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

    renew: (job) => change(job, () => scheduleAfterWait(leaseMs, now())),

    surrender: (job) =>
      change(job, ({ attempts }) => ({
        lease: null,
        ...scheduleAfterWait(0, now()),
        attempts: attempts - 1,
      })),

    retry(job, error) {
      const wait = Math.min(1000 * 2 ** (job.attempts - 1), 3_600_000);
      return change(job, () => ({ lease: null, ...scheduleAfterWait(wait, now()), error }));
    },

    fail: (job, error) =>
      change(
        job,
        (own) =>
          planNextRun(own, { error, note: null }) ?? { lease: null, status: "failed", error },
      ),

    // A job that was woken while it ran is due at once, because what it waits for may have arrived after it
    // last looked.
    complete: (job, { again, note } = {}) =>
      change(job, (own) =>
        again === undefined
          ? planNextRun(own, { note: note ?? null })
          : { ...FREE, ...scheduleAtTime(own.woken ? now() : again, now()) },
      ),
  };
}
