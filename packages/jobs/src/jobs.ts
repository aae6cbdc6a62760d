import { type Clock, createIds, Id, type Ids, parse } from "@keelson/core-contracts";
import {
  type Database,
  inSlices,
  type Reader,
  type StorePart,
  type Transaction,
} from "@keelson/database";
import { z } from "zod";
import type { JobType } from "./job-type.js";
import { dump, load, migrations, type Tables } from "./tables.js";
import { createWorker } from "./worker.js";

export interface JobsDeps {
  readonly database: Database;
  /** The types that this process runs. Jobs of other kinds are left for a process that has them. */
  readonly types: readonly JobType[];
  /** How long a silent worker keeps its job. A live one renews it. 30 seconds by default. */
  readonly leaseMs?: number;
  readonly now?: Clock;
  readonly ids?: Ids;
}

const EnqueueOptions = z.strictObject({
  runAt: z.int().optional(),
  /** The id of the record that the job is about. Erasing that record removes the job. */
  subject: Id.optional(),
});

export interface UnfinishedJob {
  readonly id: string;
  readonly kind: string;
  readonly status: "pending" | "failed";
  readonly attempts: number;
  readonly error: string | null;
}

export interface Jobs {
  readonly part: StorePart;
  /** The job exists only if `tx` commits. */
  enqueue<Payload extends z.ZodType>(
    tx: Transaction,
    type: JobType<Payload>,
    payload: z.input<Payload>,
    options?: z.input<typeof EnqueueOptions>,
  ): Promise<string>;
  /** Drops a job that is no longer needed. An attempt that is under way still runs to its end. */
  cancel(tx: Transaction, id: string): Promise<void>;
  /** Attempts every job that is due, one at a time, and returns how many that was. */
  runDue(signal?: AbortSignal): Promise<number>;
  /** Up to 1,000, failed ones first. A job that succeeds is deleted. */
  unfinished(reader?: Reader): Promise<UnfinishedJob[]>;
}

export function createJobs(deps: JobsDeps): Jobs {
  const { database, leaseMs = 30_000, now = Date.now, ids = createIds(now) } = deps;
  const types = new Map(deps.types.map((type) => [type.kind, type]));

  return {
    part: {
      name: "jobs",
      migrations,
      async erase(tx, erasure) {
        const erased = await inSlices(erasure.ids, (slice) =>
          tx.tables<Tables>().deleteFrom("jobs").where("subject", "in", slice).returning("id"),
        );
        return erased.map(({ id }) => id);
      },
      dump,
      load,
    },

    async enqueue(tx, type, payload, options = {}) {
      const { runAt = now(), subject = null } = parse(EnqueueOptions, options);
      const kind = parse(Id, type.kind, "A job's kind");
      parse(type.payload, payload, `${kind} payload`);
      const id = ids("job");
      const fresh = { status: "pending", attempts: 0, lease: null, error: null } as const;
      await tx
        .tables<Tables>()
        .insertInto("jobs")
        .values({ id, kind, subject, payload: JSON.stringify(payload), due_at: runAt, ...fresh })
        .execute();
      return id;
    },

    async cancel(tx, id) {
      await tx.tables<Tables>().deleteFrom("jobs").where("id", "=", id).execute();
    },

    runDue: createWorker({ database, now, ids, leaseMs }, types),

    unfinished: (reader = database) =>
      reader
        .tables<Tables>()
        .selectFrom("jobs")
        .select(["id", "kind", "status", "attempts", "error"])
        .orderBy("status")
        .orderBy("due_at")
        .limit(1000)
        .execute(),
  };
}
