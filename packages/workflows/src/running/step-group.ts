import { type StepsStop, StepsStopped } from "../events.js";
import type { Frame } from "./frame.js";
import type { RunContext } from "./run-context.js";
import { StepStopped } from "./step-errors.js";

/** After a stop for these reasons, a call that is under way may finish, so that its outcome is known. */
const GRACEFUL_REASONS: readonly StepsStop["reason"][] = ["failed", "steps", "tokens"];

/**
 * Groups steps so that they can be stopped from outside. A stop is journaled before it takes effect, and
 * affects only steps with no result. A resumed run therefore finishes the same steps, and stops the same
 * ones.
 */
export function createStepGroup(
  { deps, recorder, run, state }: Pick<RunContext, "deps" | "recorder" | "run" | "state">,
  outer: Frame,
  key: string,
) {
  const [stopped, interrupted] = [new AbortController(), new AbortController()];
  function apply(stop: StepsStop) {
    stopped.abort(new StepStopped());
    if (!GRACEFUL_REASONS.includes(stop.reason)) interrupted.abort(new StepStopped());
    return stop;
  }
  async function record(stop: StepsStop) {
    const { causeId, labels } = outer.trail;
    await recorder.recordEvent(
      StepsStopped,
      { key, ...stop },
      {
        causeId,
        ...labels,
        identity: `stop of ${key} in ${run.id}`,
      },
    );
    deps.atFaultPoint?.("steps.stopped", key);
    return apply(stop);
  }

  const earlier = state.stops.get(key);
  let first = earlier && Promise.resolve(apply(earlier));
  return {
    frame: {
      ...outer,
      stopped: AbortSignal.any([outer.stopped, stopped.signal]),
      interrupted: AbortSignal.any([outer.interrupted, interrupted.signal]),
    } satisfies Frame,
    /** Only the first stop, here or further out, is recorded. A later one can still interrupt a call. */
    async stop(stop: StepsStop): Promise<void> {
      if (!outer.stopped.aborted) first ??= record(stop);
      await first;
      if (!GRACEFUL_REASONS.includes(stop.reason)) interrupted.abort(new StepStopped());
    },
    getStop: async () => first,
  };
}
