import { Id } from "@keelson/core-contracts";
import { definePortableTables, type Migration, type Reader } from "@keelson/database";
import { z } from "zod";

const JobRow = z.strictObject({
  id: Id,
  kind: Id,
  subject: Id.nullable(),
  payload: z.string(),
  status: z.enum(["pending", "failed"]),
  /** When it may next be claimed: its start, the end of its lease, or the end of a retry's wait. */
  due_at: z.int(),
  /** The clock's time when `due_at` was computed from it. Null if the caller named a fixed time. */
  counted_from: z.int().nullable(),
  attempts: z.int(),
  lease: Id.nullable(),
  error: z.string().nullable(),
  priority: z.int(),
  /** 1 if it has been woken since it was last claimed. */
  woken: z.int(),
  /** This column and those below it are for recurring jobs. */
  cron: z.string().nullable(),
  time_zone: z.string().nullable(),
  ran_at: z.int().nullable(),
  note: z.string().nullable(),
});
export type JobRow = z.infer<typeof JobRow>;

export interface Tables {
  jobs: JobRow;
}

const portable = definePortableTables({ jobs: { row: JobRow, orderBy: ["id"] } });
export const { load } = portable;

/**
 * Recurring jobs are not exported, because the code that defines them adds them again. A store with
 * no other jobs is therefore empty.
 */
export async function* dump(reader: Reader) {
  for await (const job of portable.dump(reader)) if (job.row.cron === null) yield job;
}

export const migrations: Migration[] = [
  {
    name: "create the job queue",
    statements: ({ types: { key, integer } }) => [
      `create table jobs (
        id ${key} not null primary key,
        kind ${key} not null,
        subject ${key},
        payload text not null,
        status ${key} not null,
        due_at ${integer} not null,
        counted_from ${integer},
        attempts ${integer} not null,
        lease ${key},
        error text,
        priority ${integer} not null,
        woken ${integer} not null,
        cron text,
        time_zone text,
        ran_at ${integer},
        note text)`,
      "create index jobs_by_due_time on jobs (status, due_at)",
      "create index jobs_by_clock on jobs (counted_from) where counted_from is not null",
      "create index jobs_by_subject on jobs (subject) where subject is not null",
    ],
  },
];
