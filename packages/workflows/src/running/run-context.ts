import type { Registry } from "@keelson/capabilities";
import type { Conversation } from "@keelson/checkpoint";
import type { Caller } from "@keelson/core-contracts";
import type { Recorder, Run } from "@keelson/runs";
import type { WorkflowDeps } from "../deps.js";
import type { StepsStop } from "../events.js";
import type { Frame } from "./frame.js";
import type { Waits } from "./waits.js";
import type { WorkflowState } from "./workflow-state.js";

/** What a process needs while it drives a run, from resuming it until it ends or is suspended. */
export interface RunContext {
  readonly deps: WorkflowDeps;
  readonly registry: Registry;
  readonly recorder: Recorder;
  readonly run: Run;
  readonly caller: Caller;
  /** The state when the run was resumed. Only its steps, spending and awaited holds are kept current. */
  readonly state: WorkflowState;
  readonly waits: Waits;
  /** Aborts, with the reason, when this process must stop driving the run. */
  readonly suspension: AbortController;
  confirmLease(): Promise<void>;
  /** Stops the whole run. Its clean-ups still follow. */
  stop(reason: StepsStop["reason"]): Promise<void>;
  /** The last verdict of the workflow's own verifier. */
  isAccepted?: boolean;
}

/** Nobody may be there to answer for days. */
const HOLD_MINUTES = 7 * 24 * 60;

/** Each step is its own conversation, so an approval covers that step alone, and no other step's result is reused. */
export function openStepConversation(
  { deps, registry, recorder, run, caller, state: { started } }: RunContext,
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
    attempt: key,
    cleansUp: frame.cleansUp,
    signal: frame.stopped,
  };
  return deps.checkpoint.openConversation(context, { transcript: recorder, registry });
}
