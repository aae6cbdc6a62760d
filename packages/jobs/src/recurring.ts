import { type Clock, Id, parse, TimeZone } from "@keelson/core-contracts";
import type { Reader, Transaction } from "@keelson/database";
import { z } from "zod";
import { Cron } from "./cron.js";
import type { JobRow, Tables } from "./tables.js";
import { scheduleNextCronRun } from "./timing.js";

const Recurrence = z.strictObject({
  id: Id,
  cron: Cron,
  timeZone: TimeZone,
  subject: Id.optional(),
});
export type Recurrence = z.input<typeof Recurrence>;

/** The state of a job that runs on a cron pattern. */
export interface RecurringJob {
  readonly id: string;
  /** Undefined while it runs. */
  readonly nextAt?: number;
  /** When the job last ended or, if it has never run, when it was created. */
  readonly since: number;
  readonly note?: string;
  readonly error?: string;
}

/** A recurring job is one row, which moves on to its next time. However many times were missed, it runs once. */
export async function saveRecurringJob(
  now: Clock,
  tx: Transaction,
  job: Omit<JobRow, "id" | "subject" | "due_at" | "counted_from">,
  recurrence: Recurrence,
): Promise<void> {
  const { id, cron, timeZone, subject = null } = parse(Recurrence, recurrence);
  const timing = { cron, time_zone: timeZone };
  const due = scheduleNextCronRun(cron, timeZone, now());
  await tx
    .tables<Tables>()
    .insertInto("jobs")
    .values({ ...job, id, subject, ...due, ran_at: now(), ...timing })
    .onConflict((conflict) =>
      conflict
        .column("id")
        .doUpdateSet((eb) => ({
          ...timing,
          due_at: eb
            .case()
            .when("jobs.lease", "is", null)
            .then(eb.ref("excluded.due_at"))
            .else(eb.ref("jobs.due_at"))
            .end(),
          counted_from: due.counted_from,
        }))
        .where(({ or, eb }) =>
          or([eb("jobs.cron", "!=", cron), eb("jobs.time_zone", "!=", timeZone)]),
        ),
    )
    .execute();
}

export async function listRecurringJobs(reader: Reader): Promise<RecurringJob[]> {
  const jobs = reader.tables<Tables>().selectFrom("jobs").selectAll();
  return (await jobs.where("cron", "is not", null).orderBy("id").execute()).map((job) => ({
    id: job.id,
    nextAt: job.lease === null ? job.due_at : undefined,
    since: job.ran_at ?? 0,
    note: job.note ?? undefined,
    error: job.error ?? undefined,
  }));
}
