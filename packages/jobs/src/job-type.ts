import type { z } from "zod";

export interface JobContext {
  /** From 1. */
  readonly attempt: number;
  /** Aborts when the worker stops, or finds that its lease has passed to another. */
  readonly signal: AbortSignal;
  /** Throws unless the job is still this worker's. Call it before an effect, since a process can be suspended for any time. */
  confirmLease(): Promise<void>;
  /** It was started by `runNow`, so someone is waiting for it. */
  readonly isAwaited: boolean;
}

export interface JobResult {
  /** It is not finished: run it again at this time, or when it is woken. */
  readonly again?: number;
  /** For a recurring job: what it did, in a line. It is kept until the next time, so it holds no user's text. */
  readonly note?: string;
}

export interface JobType<Payload extends z.ZodType = z.ZodType> {
  readonly kind: string;
  /** Keep it to ids: erasure finds a job by its `subject`, and does not look inside. */
  readonly payload: Payload;
  /** 5 by default. The wait between attempts starts at a second and doubles, up to an hour. */
  readonly maxAttempts?: number;
  /** How many of this kind one process runs at a time. 1 by default. */
  readonly concurrency?: number;
  /** Runs at least once: a worker can die between finishing and saying so. */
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

export const defineJob = <Payload extends z.ZodType>(type: JobType<Payload>) => type;
