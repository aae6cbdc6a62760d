import { type Clock, createIds, Id, type IdGenerator, parse } from "@keelson/core-contracts";
import type { Database, Reader, Transaction } from "@keelson/database";
import { applyRowChange, executeInSlices, type RowChange, type StorePart } from "@keelson/database";
import { z } from "zod";
import { jobFault } from "./faults.js";
import type { JobKind, JobType } from "./job-type.js";
import {
  listRecurringJobs,
  type Recurrence,
  type RecurringJob,
  saveRecurringJob,
} from "./recurring.js";
import { redactPayloads } from "./redact-payloads.js";
import { dump, load, migrations, type Tables } from "./tables.js";
import { scheduleAtTime } from "./timing.js";
import { createWorker, type JobWorker } from "./worker.js";

/** What `createJobs` takes. */
export interface JobsDeps {
  readonly database: Database;
  /** The types that this process runs. Jobs of other kinds are left for a process that has them. */
  readonly types: readonly JobType[];
  /** How long a worker that has died keeps its job. A live worker renews the lease. 30 seconds by default. */
  readonly leaseMs?: number;
  readonly now?: Clock;
  readonly ids?: IdGenerator;
}

const EnqueueOptions = z.strictObject({
  /** The id to pass to `wake`, `cancel` or `runNow`. Random by default. */
  id: Id.optional(),
  runAt: z.int().optional(),
  /** Of the jobs that are due, the highest goes first. */
  priority: z.int().default(0),
  /** The id of the record that the job is about. Erasing that record removes the job, and a redaction in it reaches the payload. */
  subject: Id.optional(),
});

/** A job that is waiting, is running or has failed. */
export interface UnfinishedJob {
  readonly id: string;
  readonly kind: string;
  readonly status: "pending" | "failed";
  readonly attempts: number;
  readonly error: string | null;
  /** When it is due, or while it runs, when its lease ends. */
  readonly runAt: number;
}

/** A durable job queue, and the worker that runs its jobs in this process. */
export interface Jobs extends JobWorker {
  readonly part: StorePart;
  /** Adds a type for this process to run, for code that needs the scheduler before it can be written. */
  register(type: JobType): void;
  /** Adds a job, and returns its id. The job exists only if `tx` commits. */
  enqueue<Payload extends z.ZodType>(
    tx: Transaction,
    type: JobKind<Payload>,
    payload: z.input<Payload>,
    options?: z.input<typeof EnqueueOptions>,
  ): Promise<string>;
  /** The change that `enqueue` would make, for a write that may be put off. */
  draftEnqueue<Payload extends z.ZodType>(
    type: JobKind<Payload>,
    payload: z.input<Payload>,
    options?: z.input<typeof EnqueueOptions>,
  ): RowChange;
  /** Drops a job that is no longer needed. An attempt that is under way still runs to its end. */
  cancel(tx: Transaction, id: string): Promise<void>;
  /** Makes a job due now, even if it had failed. If it is running and then returns `again`, it runs again at once. */
  wake(tx: Transaction, id: string): Promise<void>;
  /** Runs a job at each time of a cron pattern. Calling it again changes nothing, unless the times differ. */
  recur<Payload extends z.ZodType>(
    tx: Transaction,
    type: JobKind<Payload>,
    payload: z.input<Payload>,
    recurrence: Recurrence,
  ): Promise<void>;
  recurring(reader?: Reader): Promise<RecurringJob[]>;
  /**
   * Lists up to 1,000 jobs that do not recur, failed ones first. A job that succeeds is deleted,
   * and so is not listed.
   */
  unfinished(reader?: Reader, kind?: string): Promise<UnfinishedJob[]>;
  /** Reads the payloads of the jobs of a type that are waiting, are running or have failed. */
  listPayloads<Payload extends z.ZodType>(
    reader: Reader,
    type: JobKind<Payload>,
  ): Promise<z.output<Payload>[]>;
}

/** Creates a job queue. Migrate its `part`, and then call `work` or `runDue` to run jobs. */
export function createJobs(deps: JobsDeps): Jobs {
  const { database, leaseMs = 30_000, now = Date.now, ids = createIds(now) } = deps;

  const types = [...deps.types];

  function buildRow({ kind, payload: schema }: JobKind, payload: unknown) {
    parse(schema, payload, `${parse(Id, kind, "A job's kind")} payload`);
    // The job receives its payload through JSON. A value such as a date would otherwise fail only when the job runs.
    const json = JSON.stringify(payload) ?? "null";
    parse(schema, JSON.parse(json), `${kind} payload, once stored as JSON`);
    return {
      kind,
      payload: json,
      status: "pending" as const,
      attempts: 0,
      lease: null,
      error: null,
      priority: 0,
      woken: 0,
      cron: null,
      time_zone: null,
      ran_at: null,
      note: null,
    };
  }

  function buildQueuedRow(type: JobKind, payload: unknown, options: unknown = {}) {
    const given = parse(EnqueueOptions, options);
    const { id = ids("job"), runAt = now(), subject = null, priority } = given;
    return { ...buildRow(type, payload), id, subject, priority, ...scheduleAtTime(runAt, now()) };
  }

  return {
    part: {
      name: "jobs",
      migrations,
      async erase(tx, erasure) {
        const erased = await executeInSlices(erasure.ids, (slice) =>
          tx.tables<Tables>().deleteFrom("jobs").where("subject", "in", slice).returning("id"),
        );
        return erased.map(({ id }) => id);
      },
      redactText: redactPayloads,
      dump,
      load,
    },

    draftEnqueue: (type, payload, options) => ({
      table: "jobs",
      insert: [buildQueuedRow(type, payload, options)],
    }),

    async enqueue(tx, type, payload, options) {
      const row = buildQueuedRow(type, payload, options);
      if (await applyRowChange(tx, { table: "jobs", insert: [row] })) return row.id;
      throw jobFault(
        "job_exists",
        `The job ${row.id} is already queued. Wake it, or use a new id.`,
      );
    },

    async cancel(tx, id) {
      await tx.tables<Tables>().deleteFrom("jobs").where("id", "=", id).execute();
    },

    async wake(tx, id) {
      await tx
        .tables<Tables>()
        .updateTable("jobs")
        .set((eb) => ({
          woken: 1,
          attempts: eb.case().when("status", "=", "failed").then(0).else(eb.ref("attempts")).end(),
          status: "pending",
          due_at: eb
            .case()
            .when("lease", "is", null)
            .then(eb.val(now()))
            .else(eb.ref("due_at"))
            .end(),
          counted_from: eb
            .case()
            .when("lease", "is", null)
            .then(eb.val(now()))
            .else(eb.ref("counted_from"))
            .end(),
        }))
        .where("id", "=", id)
        .execute();
    },

    recur: async (tx, type, payload, recurrence) =>
      saveRecurringJob(now, tx, buildRow(type, payload), recurrence),
    recurring: (reader = database) => listRecurringJobs(reader),

    ...createWorker({ database, now, ids, leaseMs }, types),
    register: (type) => void types.push(type),

    async listPayloads(reader, { kind, payload: schema }) {
      const jobs = reader.tables<Tables>().selectFrom("jobs").where("kind", "=", kind);
      const rows = await jobs.select("payload").orderBy("id").execute();
      return rows.map(({ payload }) => parse(schema, JSON.parse(payload), `${kind} payload`));
    },

    unfinished: (reader = database, kind) =>
      reader
        .tables<Tables>()
        .selectFrom("jobs")
        .select(["id", "kind", "status", "attempts", "error", "due_at as runAt"])
        .where("cron", "is", null)
        .$if(kind !== undefined, (jobs) => jobs.where("kind", "=", `${kind}`))
        .orderBy("status")
        .orderBy("due_at")
        .limit(1000)
        .execute(),
  };
}
