import { Id } from "@keelson/core-contracts";
import { type Migration, portableTables } from "@keelson/database";
import { z } from "zod";

const JobRow = z.strictObject({
  id: Id,
  kind: Id,
  subject: Id.nullable(),
  payload: z.string(),
  status: z.enum(["pending", "failed"]),
  /** When it may next be claimed: its start, the end of its lease, or the end of a retry's wait. */
  due_at: z.int(),
  attempts: z.int(),
  lease: Id.nullable(),
  error: z.string().nullable(),
});
export type JobRow = z.infer<typeof JobRow>;

export interface Tables {
  jobs: JobRow;
}

export const { dump, load } = portableTables({ jobs: { row: JobRow, orderBy: ["id"] } });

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
        attempts ${integer} not null,
        lease ${key},
        error text)`,
      "create index jobs_by_due_time on jobs (status, due_at)",
      "create index jobs_by_subject on jobs (subject) where subject is not null",
    ],
  },
];
