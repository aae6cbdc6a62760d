import { StepsStopped, type Stop } from "../events.js";
import type { Drive } from "./drive.js";
import { Stopped } from "./endings.js";
import type { Frame } from "./frame.js";

/** After these a call that is under way is left to finish, so that its outcome is known. */
const GENTLE: readonly Stop["reason"][] = ["failed", "steps", "tokens"];

/**
 * Steps that can be stopped from outside. The stop is journaled before it takes effect, and only steps with no
 * result heed it. So when the run is played again the same steps finish, and the same ones are stopped.
 */
export function stoppable(
  { deps, recorder, run, state }: Pick<Drive, "deps" | "recorder" | "run" | "state">,
  around: Frame,
  key: string,
) {
  const [stopped, interrupted] = [new AbortController(), new AbortController()];
  function apply(stop: Stop) {
    stopped.abort(new Stopped());
    if (!GENTLE.includes(stop.reason)) interrupted.abort(new Stopped());
    return stop;
  }
  async function journal(stop: Stop) {
    const { causeId, labels } = around.trail;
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
      ...around,
      stopped: AbortSignal.any([around.stopped, stopped.signal]),
      interrupted: AbortSignal.any([around.interrupted, interrupted.signal]),
    } satisfies Frame,
    /** The first stands, be it from further out. A later one can still end a call that is under way. */
    async stop(stop: Stop): Promise<void> {
      if (!around.stopped.aborted) first ??= journal(stop);
      await first;
      if (!GENTLE.includes(stop.reason)) interrupted.abort(new Stopped());
    },
    why: async () => first,
  };
}
