/** A stream that keeps making progress is given this long in all, unless its timeout is longer. */
const MAX_STREAM_MS = 4 * 3_600_000;

/** Limits the time spent waiting for a provider. Time in which the reader is busy, or its client is slow, does not count. */
export interface Deadline {
  wait<Result>(arriving: Promise<Result>): Promise<Result>;
  /** Starts the timeout afresh. */
  renew(): void;
}

/** `onLate` gets the limit that ran out, and must make what is being waited for end. */
export function createDeadline(timeoutMs: number, onLate: (limitMs: number) => void): Deadline {
  const totalMs = Math.max(MAX_STREAM_MS, 2 * timeoutMs);
  let [left, leftInAll] = [timeoutMs, totalMs];
  return {
    async wait(arriving) {
      const began = performance.now();
      const limit = left < leftInAll ? timeoutMs : totalMs;
      const timer = setTimeout(onLate, Math.max(Math.min(left, leftInAll), 0), limit);
      try {
        return await arriving;
      } finally {
        clearTimeout(timer);
        const waited = performance.now() - began;
        [left, leftInAll] = [left - waited, leftInAll - waited];
        if (Math.min(left, leftInAll) < -GRACE_MS) onLate(limit);
      }
    },
    renew() {
      left = timeoutMs;
    },
  };
}

/** Bytes that come faster than a timer can fire must not keep a reply going. What a busy process had already been sent still counts. */
const GRACE_MS = 5000;
