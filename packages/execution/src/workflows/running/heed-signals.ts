import { haltOf } from "../../signals/signals.js";
import type { Drive } from "./drive.js";
import { Suspended } from "./endings.js";
import type { Frame } from "./frame.js";

/** How often a run looks whether its schedule is still paused. */
export const PAUSED_POLL_MS = 60_000;

/** Throws if the run has been paused or, unless this is a clean-up, cancelled. */
export async function heedSignals(
  { deps, run, state, leaving, stop }: Drive,
  frame: Frame,
): Promise<void> {
  const halt = await haltOf(deps.journal, deps.database, run);
  const { schedule } = state.started;
  if (halt === "cancelled") await stop("cancelled");
  else if (halt === "paused") leaving.abort(new Suspended());
  else if (schedule !== undefined && (await deps.workflows.isSchedulePaused(schedule)))
    leaving.abort(new Suspended(deps.now() + PAUSED_POLL_MS));
  leaving.signal.throwIfAborted();
  frame.stopped.throwIfAborted();
}
