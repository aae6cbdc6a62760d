import { setTimeout } from "node:timers/promises";

/** Work that continues in the background until it is stopped. */
export interface BackgroundTask {
  /** Resolves once the round under way has ended. No timer is left. */
  stop(): Promise<void>;
}

export interface RepeatOptions {
  readonly pauseMs: number;
  /** Called when a round fails. The pause then doubles, up to half a minute, until a round succeeds. */
  readonly onError: (error: unknown) => void;
}

/** Runs `round` again and again, never two at once. */
export function repeat(
  round: (signal: AbortSignal) => Promise<unknown>,
  { pauseMs, onError }: RepeatOptions,
): BackgroundTask {
  const stopping = new AbortController();
  const { signal } = stopping;
  const ended = (async () => {
    for (let failures = 0; !signal.aborted; ) {
      try {
        await round(signal);
        failures = 0;
      } catch (error) {
        failures += 1;
        if (!signal.aborted) onError(error);
      }
      await pause(Math.min(pauseMs * 2 ** failures, Math.max(pauseMs, 30_000)), signal);
    }
  })();
  return {
    stop() {
      stopping.abort();
      return ended;
    },
  };
}

/** Waits for `ms`, or until `signal` aborts. It never throws. */
export async function pause(ms: number, signal?: AbortSignal): Promise<undefined> {
  await setTimeout(ms, undefined, { signal }).catch(() => {});
}
