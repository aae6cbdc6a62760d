import { type BackgroundTask, repeat } from "@keelson/core-contracts";
import type { JobType } from "./job-type.js";
import { createLeases, type LeaseDeps } from "./leases.js";
import { type JobAttempt, runAttempt } from "./run-attempt.js";

import { rescheduleAfterClockChange } from "./timing.js";

const POLL_MS = 1000;

export interface JobWorker {
  /** Attempts every job that is due, one at a time, and returns how many that was. */
  runDue(signal?: AbortSignal): Promise<number>;
  /**
   * Attempts one job in this process, due or not, and throws what the job throws. Returns false if
   * the job is gone, or another worker holds it.
   */
  runNow(id: string, signal?: AbortSignal): Promise<boolean>;
  /** Attempts jobs as they fall due, until it is stopped. Different kinds run in parallel. */
  work(onError: (error: unknown) => void): BackgroundTask;
}

export function createWorker(deps: LeaseDeps, types: readonly JobType[]): JobWorker {
  const leases = createLeases(deps);

  async function claim(among: readonly JobType[], id?: string) {
    const job = await leases.claim(
      among.map(({ kind }) => kind),
      id,
    );
    const type = among.find(({ kind }) => kind === job?.kind);
    return job && type && { job, type };
  }

  return {
    async runDue(stopping) {
      await rescheduleAfterClockChange(deps.database, deps.now);
      let attempted = 0;
      for (; !stopping?.aborted; attempted += 1) {
        const claimed = await claim(types);
        if (!claimed) break;
        await runAttempt(deps, leases, { ...claimed, stopping });
      }
      return attempted;
    },

    async runNow(id, stopping) {
      const claimed = await claim(types, id);
      if (claimed) await runAttempt(deps, leases, { ...claimed, stopping, isAwaited: true });
      return claimed !== undefined;
    },

    work(onError) {
      const lanes = new Map<Promise<unknown>, JobType>();
      const hasRoom = (type: JobType) =>
        [...lanes.values()].filter((busy) => busy === type).length < (type.concurrency ?? 1);

      /** A lane goes on to the next job of its kind without waiting for a poll. */
      async function runLane(first: JobAttempt, stopping: AbortSignal) {
        for (
          let next: JobAttempt | undefined = first;
          next;
          next = stopping.aborted ? undefined : await claim([next.type])
        )
          await runAttempt(deps, leases, { ...next, stopping });
      }
      async function fillLanes(stopping: AbortSignal) {
        await rescheduleAfterClockChange(deps.database, deps.now);
        while (!stopping.aborted) {
          const claimed = await claim(types.filter(hasRoom));
          if (!claimed) return;
          const lane = runLane(claimed, stopping)
            .catch((error) => stopping.aborted || onError(error))
            .finally(() => lanes.delete(lane));
          lanes.set(lane, claimed.type);
        }
      }

      const polling = repeat(fillLanes, { pauseMs: POLL_MS, onError });
      return {
        async stop() {
          await polling.stop();
          await Promise.all(lanes.keys());
        },
      };
    },
  };
}
