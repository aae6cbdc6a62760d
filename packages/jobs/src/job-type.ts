import type { z } from "zod";

export interface JobContext {
  /** From 1. */
  readonly attempt: number;
  /** Aborts when the worker stops, or finds that its lease has passed to another. */
  readonly signal: AbortSignal;
}

export interface JobType<Payload extends z.ZodType = z.ZodType> {
  readonly kind: string;
  /** Keep it to ids: erasure finds a job by its `subject`, and does not look inside. */
  readonly payload: Payload;
  /** 5 by default. The wait between attempts starts at a second and doubles, up to an hour. */
  readonly maxAttempts?: number;
  /** Runs at least once: a worker can die between finishing and saying so. */
  run(payload: z.output<Payload>, context: JobContext): Promise<void>;
}

export const defineJob = <Payload extends z.ZodType>(type: JobType<Payload>) => type;
