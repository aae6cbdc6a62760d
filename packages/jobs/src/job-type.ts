import type { z } from "zod";

/** What a job's `run` is given, beside its payload. */
export interface JobContext {
  /** The number of this attempt, from 1. */
  readonly attempt: number;
  /** Aborts when the worker stops, or finds that another worker has taken over the lease. */
  readonly signal: AbortSignal;
  /** Throws unless the job is still this worker's. Call it before an effect, since a process can be suspended for any time. */
  confirmLease(): Promise<void>;
  /** The job was started by `runNow`, so someone is waiting for it. */
  readonly isAwaited: boolean;
}

/** What a job's `run` may return. */
export interface JobResult {
  /** Says that the job is not finished. It runs again at this time, or earlier if it is woken. */
  readonly again?: number;
  /**
   * For a recurring job, one line on what it did. The note is stored until the next run, so put no
   * user's text in it.
   */
  readonly note?: string;
}

/** The declaration of one kind of job. */
export interface JobType<Payload extends z.ZodType = z.ZodType> {
  readonly kind: string;
  /** Put only ids in a payload, because erasure finds a job by its `subject` and never reads the payload. */
  readonly payload: Payload;
  /** 5 by default. The wait between attempts starts at a second and doubles, up to an hour. */
  readonly maxAttempts?: number;
  /** How many of this kind one process runs at a time. 1 by default. */
  readonly concurrency?: number;
  /** Runs at least once, and perhaps more: a worker can die after finishing, before it records that. */
  run(
    payload: z.output<Payload>,
    context: JobContext,
  ): Promise<JobResult | undefined> | Promise<void>;
}

/** What it takes to queue a job. The code that runs it may be given later, or be in another process. */
export type JobKind<Payload extends z.ZodType = z.ZodType> = Pick<
  JobType<Payload>,
  "kind" | "payload"
>;

/** Declares a kind of job, and infers the type of its payload. */
export const defineJob = <Payload extends z.ZodType>(type: JobType<Payload>) => type;
