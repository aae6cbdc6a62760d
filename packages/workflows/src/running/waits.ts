import { type Clock, pause } from "@keelson/core-contracts";
import { Suspended } from "./endings.js";

const POLL_MS = 250;

export interface WaitsDeps {
  readonly now: Clock;
  /** When the run was last at work. */
  readonly since: number;
  /** A shorter wait is sat through. */
  readonly patienceMs: number;
  readonly leaving: AbortController;
}

/**
 * Lets branches wait in place while another works, and suspends the run once all of them are waiting.
 *
 * Several times may have passed while no process had the run. Those go by a clock that starts where the run left
 * off and skips ahead whenever it is idle, so they come in their order, and a race has the winner that it would have had.
 */
export function createWaits({ now, since, patienceMs, leaving }: WaitsDeps) {
  const waiters = new Set<{ until: number; signal: AbortSignal }>();
  const alarms = new Set<{ time: number }>();
  const takenUpAt = now();
  let lag = Math.max(takenUpAt - since, 0);
  let branches = 1;

  const timeTo = (time: number) => Math.max(time - now() + (time <= takenUpAt ? lag : 0), 0);

  function moveOnIfIdle() {
    const waiting = [...waiters].filter(({ signal }) => !signal.aborted);
    if (waiting.length < branches) return;
    const next = Math.min(
      ...waiting.map(({ until }) => until),
      ...[...alarms].map(({ time }) => time),
    );
    if (next <= takenUpAt) lag = Math.min(lag, now() - next);
    else if (next - now() > patienceMs) leaving.abort(new Suspended(next));
  }

  return {
    /** Until `look` finds something, or else until a time. */
    async wait<Found>(
      stopped: AbortSignal,
      until: number,
      look?: () => Promise<Found | undefined>,
    ) {
      const waiter = { until, signal: AbortSignal.any([stopped, leaving.signal]) };
      try {
        for (;;) {
          waiter.signal.throwIfAborted();
          const isLate = timeTo(until) === 0;
          const found = await look?.();
          if (found !== undefined || isLate) return found;
          waiters.add(waiter);
          moveOnIfIdle();
          await pause(Math.min(POLL_MS, timeTo(until)), waiter.signal);
        }
      } finally {
        waiters.delete(waiter);
      }
    },

    /** Rings at a time, which a suspended run is taken up for. Returns how to turn it off. */
    setAlarm(time: number, ring: () => Promise<unknown>): () => Promise<void> {
      const [alarm, off] = [{ time }, new AbortController()];
      alarms.add(alarm);
      const ringing = (async () => {
        while (!off.signal.aborted && timeTo(time) > 0)
          await pause(Math.min(POLL_MS, timeTo(time)), off.signal);
        if (!off.signal.aborted) await ring().catch((error) => leaving.abort(error));
        alarms.delete(alarm);
      })();
      return () => {
        off.abort();
        return ringing;
      };
    },

    /** The last of them to end counts on as the branch that they came from. */
    async sideBySide(count: number, work: () => Promise<void>): Promise<void> {
      let left = count;
      branches += count - 1;
      const branch = async () => {
        await work().catch((error) => leaving.abort(error));
        left -= 1;
        if (left > 0) branches -= 1;
      };
      await Promise.all(Array.from({ length: count }, branch));
      leaving.signal.throwIfAborted();
    },
  };
}
export type Waits = ReturnType<typeof createWaits>;
