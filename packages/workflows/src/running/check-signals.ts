import type { Run } from "@keelson/runs";
import { readHalt } from "@keelson/runs";
import type { WorkflowDeps } from "../deps.js";
import { isSchedulePaused } from "../schedules/schedule.js";
import type { Frame } from "./frame.js";
import type { RunContext } from "./run-context.js";
import { RunSuspended } from "./step-errors.js";

/** How often a run checks whether its schedule is still paused. */
const PAUSED_POLL_MS = 60_000;

/** Reads whether the run has been cancelled, or must be suspended because it or its schedule is paused. */
export async function readRunSignal(deps: WorkflowDeps, run: Run, schedule: string | undefined) {
  const halt = await readHalt(deps.journal, deps.database, run);
  if (halt) return halt === "paused" ? new RunSuspended() : halt;
  const isPaused = schedule !== undefined && (await isSchedulePaused(deps, schedule));
  return isPaused ? new RunSuspended(deps.now() + PAUSED_POLL_MS) : undefined;
}

/** Throws if the run has been paused or, unless this is a clean-up, cancelled. */
export async function checkSignals(
  { deps, run, state, suspension, stop }: RunContext,
  frame: Frame,
): Promise<void> {
  const asked = await readRunSignal(deps, run, state.started.schedule);
  if (asked === "cancelled") await stop(asked);
  else if (asked) suspension.abort(asked);
  suspension.signal.throwIfAborted();
  frame.stopped.throwIfAborted();
}
