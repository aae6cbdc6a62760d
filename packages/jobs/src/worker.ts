import { messageOf, parse, pause } from "@keelson/core-contracts";
import type { JobType } from "./job-type.js";
import { createLeases, type LeaseDeps } from "./leases.js";
import type { JobRow } from "./tables.js";

export function createWorker(deps: LeaseDeps, types: ReadonlyMap<string, JobType>) {
  const leases = createLeases(deps);

  async function keepLease(job: JobRow, finished: AbortSignal, onLost: () => void) {
    for (;;) {
      await pause(deps.leaseMs / 3, finished);
      if (finished.aborted) return;
      if (!(await leases.renew(job).catch(() => false))) return onLost();
    }
  }

  async function attempt(type: JobType, job: JobRow, stopping: AbortSignal | undefined) {
    const { maxAttempts = 5 } = type;
    if (job.attempts > maxAttempts) return leases.fail(job, "Its worker died on the last attempt.");

    const finished = new AbortController();
    const lost = new AbortController();
    const keeping = keepLease(job, finished.signal, () => lost.abort());
    const signal = stopping ? AbortSignal.any([stopping, lost.signal]) : lost.signal;
    const abandon = () => finished.abort();
    // A job that ignores the signal must not keep a timer alive after the worker has stopped.
    signal.addEventListener("abort", abandon);
    try {
      const payload = parse(type.payload, JSON.parse(job.payload), job.kind);
      await type.run(payload, { attempt: job.attempts, signal });
      // A job that was told to stop may have returned without finishing.
      signal.throwIfAborted();
    } catch (error) {
      if (stopping?.aborted) return await leases.surrender(job);
      const settle = job.attempts < maxAttempts ? leases.retry : leases.fail;
      return await settle(job, messageOf(error).replaceAll("\0", "").slice(0, 1000));
    } finally {
      signal.removeEventListener("abort", abandon);
      finished.abort();
      await keeping;
    }
    return leases.complete(job);
  }

  return async function runDue(signal?: AbortSignal): Promise<number> {
    let attempted = 0;
    while (!signal?.aborted) {
      const job = await leases.claim([...types.keys()]);
      const type = job && types.get(job.kind);
      if (!job || !type) break;
      await attempt(type, job, signal);
      attempted += 1;
    }
    return attempted;
  };
}
