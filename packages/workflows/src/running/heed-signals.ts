import type { Run } from "@keelson/runs";
import { readHalt } from "@keelson/runs";
import type { WorkflowDeps } from "../deps.js";
import { isSchedulePaused } from "../schedules/schedule.js";
import type { Drive } from "./drive.js";
import { Suspended } from "./endings.js";
import type { Frame } from "./frame.js";

/** How often a run looks whether its schedule is still paused. */
const PAUSED_POLL_MS = 60_000;

/** What a signal, or the switch of the run's schedule, asks of it now. */
export async function signalTo(deps: WorkflowDeps, run: Run, schedule: string | undefined) {
  const halt = await readHalt(deps.journal, deps.database, run);
  if (halt) return halt === "paused" ? new Suspended() : halt;
  const isPaused = schedule !== undefined && (await isSchedulePaused(deps, schedule));
  return isPaused ? new Suspended(deps.now() + PAUSED_POLL_MS) : undefined;
}

/** Throws if the run has been paused or, unless this is a clean-up, cancelled. */
export async function heedSignals(
  { deps, run, state, leaving, stop }: Drive,
  frame: Frame,
): Promise<void> {
  const asked = await signalTo(deps, run, state.started.schedule);
  if (asked === "cancelled") await stop(asked);
  else if (asked) leaving.abort(asked);
  leaving.signal.throwIfAborted();
  frame.stopped.throwIfAborted();
}
