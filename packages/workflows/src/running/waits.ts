import { type Clock, pause } from "@keelson/core-contracts";
import { RunSuspended } from "./step-errors.js";

const POLL_MS = 250;

export interface Waits {
  /** Waits until `look` finds something, or else until a time. */
  wait<Found>(
    stopped: AbortSignal,
    until: number,
    look?: () => Promise<Found | undefined>,
  ): Promise<Found | undefined>;
  /** Calls `ring` at a time, for which a suspended run is resumed. Returns a function that cancels the alarm. */
  setAlarm(time: number, ring: () => Promise<unknown>): () => Promise<void>;
  /** Runs `count` copies of `work` as branches. The last to end carries on as the branch that started them. */
  runConcurrently(count: number, work: () => Promise<void>): Promise<void>;
}

interface WaitsDeps {
  readonly now: Clock;
  /** When the run was last at work. */
  readonly since: number;
  /** A wait shorter than this does not suspend the run. */
  readonly patienceMs: number;
  readonly suspension: AbortController;
}

/**
 * Lets branches wait in place while another works, and suspends the run once all of them are waiting.
 *
 * Several deadlines may have passed while the run was suspended. They follow a clock that starts where the
 * run left off and skips ahead when idle, so they fire in order, and a race has the winner that it would have
 * had.
 */
export function createWaits({ now, since, patienceMs, suspension }: WaitsDeps): Waits {
  const waiters = new Set<{ until: number; signal: AbortSignal }>();
  const alarms = new Set<{ time: number }>();
  const resumedAt = now();
  let lag = Math.max(resumedAt - since, 0);
  let branches = 1;

  const getDelay = (time: number) => Math.max(time - now() + (time <= resumedAt ? lag : 0), 0);

  function moveOnIfIdle() {
    const waiting = [...waiters].filter(({ signal }) => !signal.aborted);
    if (waiting.length < branches) return;
    const next = Math.min(
      ...waiting.map(({ until }) => until),
      ...[...alarms].map(({ time }) => time),
    );
    if (next <= resumedAt) lag = Math.min(lag, now() - next);
    else if (next - now() > patienceMs) suspension.abort(new RunSuspended(next));
  }

  return {
    async wait(stopped, until, look) {
      const waiter = { until, signal: AbortSignal.any([stopped, suspension.signal]) };
      try {
        for (;;) {
          waiter.signal.throwIfAborted();
          const isLate = getDelay(until) === 0;
          const found = await look?.();
          if (found !== undefined || isLate) return found;
          waiters.add(waiter);
          moveOnIfIdle();
          await pause(Math.min(POLL_MS, getDelay(until)), waiter.signal);
        }
      } finally {
        waiters.delete(waiter);
      }
    },

    setAlarm(time, ring) {
      const [alarm, off] = [{ time }, new AbortController()];
      alarms.add(alarm);
      const ringing = (async () => {
        while (!off.signal.aborted && getDelay(time) > 0)
          await pause(Math.min(POLL_MS, getDelay(time)), off.signal);
        if (!off.signal.aborted) await ring().catch((error) => suspension.abort(error));
        alarms.delete(alarm);
      })();
      return () => {
        off.abort();
        return ringing;
      };
    },

    async runConcurrently(count, work) {
      let left = count;
      branches += count - 1;
      const branch = async () => {
        await work().catch((error) => suspension.abort(error));
        left -= 1;
        if (left > 0) branches -= 1;
      };
      await Promise.all(Array.from({ length: count }, branch));
      suspension.signal.throwIfAborted();
    },
  };
}
