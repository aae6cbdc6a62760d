import { type Clock, pause } from "@keelson/core-contracts";
import { Suspended } from "./endings.js";

const POLL_MS = 250;

/** Lets branches wait in place while another works, and suspends the run once all of them are waiting. */
export function createWaits(now: Clock, patienceMs: number, leaving: AbortController) {
  const waiters = new Set<{ until: number; signal: AbortSignal }>();
  const alarms = new Set<{ time: number }>();
  let branches = 1;

  function suspendIfIdle() {
    const waiting = [...waiters].filter(({ signal }) => !signal.aborted);
    const next = Math.min(
      ...waiting.map(({ until }) => until),
      ...[...alarms].map(({ time }) => time),
    );
    if (waiting.length >= branches && next - now() > patienceMs) leaving.abort(new Suspended(next));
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
          const isLate = now() >= until;
          const found = await look?.();
          if (found !== undefined || isLate) return found;
          waiters.add(waiter);
          suspendIfIdle();
          await pause(Math.min(POLL_MS, Math.max(until - now(), 0)), waiter.signal);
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
        while (!off.signal.aborted && now() < time)
          await pause(Math.min(POLL_MS, time - now()), off.signal);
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
