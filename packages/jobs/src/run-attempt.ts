import { setMaxListeners } from "node:events";
import { getErrorMessage, parse, pause } from "@keelson/core-contracts";
import type { JobResult, JobType } from "./job-type.js";
import type { LeaseDeps, Leases } from "./leases.js";
import type { JobRow } from "./tables.js";

export interface JobAttempt {
  readonly type: JobType;
  readonly job: JobRow;
  readonly stopping?: AbortSignal;
  readonly isAwaited?: boolean;
}

/** Runs a job that has been claimed, keeps its lease meanwhile, and records how it ended. */
export async function runAttempt(
  { now, leaseMs }: LeaseDeps,
  leases: Leases,
  { type, job, stopping, isAwaited = false }: JobAttempt,
): Promise<unknown> {
  const { maxAttempts = 5 } = type;
  if (job.attempts > maxAttempts) return leases.fail(job, "Its worker died on the last attempt.");

  const [finished, lost] = [new AbortController(), new AbortController()];
  let renewedAt = job.due_at - leaseMs;
  async function renew() {
    const asked = now();
    try {
      if (await leases.renew(job)) renewedAt = asked;
      else lost.abort(new Error("Its lease has passed to another worker."));
    } catch (cause) {
      lost.abort(new Error(`Its lease could not be renewed: ${getErrorMessage(cause)}`, { cause }));
    }
  }
  async function confirmLease() {
    if (Math.abs(now() - renewedAt) > leaseMs / 2) await renew();
    lost.signal.throwIfAborted();
  }
  const keeping = (async () => {
    while (!lost.signal.aborted) {
      await pause(leaseMs / 3, finished.signal);
      if (finished.signal.aborted) return;
      await renew();
    }
  })();

  // `AbortSignal.any` would leak a little memory for each job, for as long as the worker's signal lives.
  const ending = new AbortController();
  const { signal } = ending;
  const causes = [lost.signal, ...(stopping ? [stopping] : [])];
  const end = () => ending.abort(causes.find(({ aborted }) => aborted)?.reason);
  setMaxListeners(0, ...causes);
  for (const cause of causes) cause.addEventListener("abort", end);
  if (stopping?.aborted) end();

  const abandon = () => finished.abort();
  // A job that ignores the signal must not keep a timer alive after the worker has stopped.
  if (!isAwaited) signal.addEventListener("abort", abandon);
  let result: JobResult | undefined;
  try {
    const payload = parse(type.payload, JSON.parse(job.payload), job.kind);
    const context = { attempt: job.attempts, signal, confirmLease, isAwaited };
    result = (await type.run(payload, context)) ?? undefined;
    // A job that was told to stop may have returned without finishing.
    signal.throwIfAborted();
  } catch (error) {
    if (stopping?.aborted) return await leases.surrender(job);
    // A recurring job that was run by hand is not retried: its caller gets the error, and expects no run
    // before the next scheduled time.
    const settle =
      job.attempts < maxAttempts && !(isAwaited && job.cron) ? leases.retry : leases.fail;
    await settle(job, getErrorMessage(error).replaceAll("\0", "").slice(0, 1000));
    if (isAwaited) throw error;
    return;
  } finally {
    stopping?.removeEventListener("abort", end);
    signal.removeEventListener("abort", abandon);
    finished.abort();
    await keeping;
  }
  return leases.complete(job, result);
}
