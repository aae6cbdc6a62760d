import type { Registry } from "@keelson/capabilities";
import type { Conversation } from "@keelson/checkpoint";
import type { Caller } from "@keelson/core-contracts";
import type { Recorder, Run } from "@keelson/runs";
import type { WorkflowDeps } from "../deps.js";
import type { Stop } from "../events.js";
import type { Frame } from "./frame.js";
import type { Projection } from "./projection.js";
import type { Waits } from "./waits.js";

/** One process's turn at a run: from taking it up until it ends or is suspended. */
export interface Drive {
  readonly deps: WorkflowDeps;
  readonly registry: Registry;
  readonly recorder: Recorder;
  readonly run: Run;
  readonly caller: Caller;
  /** As it was when this turn began, but for what has been spent and awaited since. */
  readonly state: Projection;
  readonly waits: Waits;
  /** Aborts when this process is to put the run down, with the reason. */
  readonly leaving: AbortController;
  confirmLease(): Promise<void>;
  /** Stops the whole run. Its clean-ups still follow. */
  stop(reason: Stop["reason"]): Promise<void>;
  /** What the workflow's own verifier last said. */
  isAccepted?: boolean;
}

/** Nobody may be there to answer for days. */
const HOLD_MINUTES = 7 * 24 * 60;

/** With the step as its conversation, an approval is for this very step, and no result of another is reused. */
export function openStepConversation(
  { deps, registry, recorder, run, caller, state: { started } }: Drive,
  frame: Frame,
  key: string,
): Conversation {
  const context = {
    ...deps.surroundings(started.folder),
    caller,
    project: run.project,
    run: run.id,
    conversation: `${run.id} ${key}`,
    sensitivity: frame.trail.labels.sensitivity,
    hasClient: false,
    holdMinutes: HOLD_MINUTES,
    schedule: started.schedule,
    cleansUp: frame.cleansUp,
    signal: frame.stopped,
  };
  return deps.checkpoint.openConversation(context, { transcript: recorder, registry });
}
