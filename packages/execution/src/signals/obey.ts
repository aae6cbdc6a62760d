import { pause, repeat } from "@keelson/core-contracts/internal";
import type { Run } from "../steps/step.js";
import type { StepRunnerDeps } from "../steps/step-runner.js";
import { haltOf } from "./signals.js";

const POLL_MS = 250;

/** Lets signals from any process reach a run that this one drives. */
export function obey({ database, journal }: StepRunnerDeps, run: Run, given?: AbortSignal) {
  const cancelled = new AbortController();
  const signal = AbortSignal.any([cancelled.signal, ...(given ? [given] : [])]);
  async function look() {
    const halt = await haltOf(journal, database, run);
    if (halt === "cancelled") cancelled.abort();
    return halt;
  }
  // A failed look is no reason to end a step. The one before the next step will throw.
  const { stop } = repeat(look, { pauseMs: POLL_MS, onError: () => {} });

  return {
    /** Aborts when the run is cancelled, or its caller leaves. */
    signal,
    isCancelled: () => cancelled.signal.aborted,
    /** Before each step: waits while the run is paused, and throws once it is over. */
    async mayGoOn() {
      while (!signal.aborted && (await look()) === "paused") await pause(POLL_MS, signal);
      signal.throwIfAborted();
    },
    stop,
  };
}
