import { HoldMoved } from "@keelson/checkpoint";
import type { ArtifactRef, Origin } from "@keelson/core-contracts";
import type { JournalEvent } from "@keelson/event-store";
import { payloadOf } from "@keelson/event-store";
import type { RunState } from "@keelson/runs";
import {
  listModelUses,
  PromptStep,
  RunFinished,
  ToolStep,
  WorkflowSuspended,
  WorkflowTakenUp,
} from "@keelson/runs";
import type { z } from "zod";
import type { Workflow } from "../definition/workflow.js";
import type { StepsStop } from "../events.js";
import { StepsStopped, WorkflowPinned, WorkflowStarted } from "../events.js";

/** Whether a kind of step counts towards the budget of steps. */
export const isWork = (kind: string) => kind === ToolStep.kind || kind === PromptStep.kind;

/** How far a workflow's run has come. */
export interface WorkflowState {
  readonly workflow: Workflow;
  readonly authorOrigin: Origin;
  readonly installed?: ArtifactRef;
  readonly started: z.infer<typeof WorkflowStarted.payload>;
  readonly startedBy: JournalEvent;
  readonly steps: RunState["steps"];
  readonly awaited: RunState["awaited"];
  /** Why each group of steps was stopped, by its key. */
  readonly stops: ReadonlyMap<string, StepsStop>;
  /** When a person last answered each hold. */
  readonly answeredAt: ReadonlyMap<string, number>;
  /** When the run was last at work. */
  readonly workedUntil: number;
  readonly spent: { steps: number; tokens: number; readonly ms: number };
  readonly suspended?: { readonly until?: number };
  readonly hasEnded: boolean;
}

/** Adds a workflow's own events to its run's state. Returns undefined for any other run, or an erased one. */
export function toWorkflowState(state: RunState): WorkflowState | undefined {
  const { events, steps, awaited } = state;
  const pinnedBy = events.find(({ type }) => type === WorkflowPinned.type);
  const startedBy = events.find(({ type }) => type === WorkflowStarted.type);
  const [pinned, started] = [
    payloadOf(WorkflowPinned, pinnedBy),
    payloadOf(WorkflowStarted, startedBy),
  ];
  if (!pinnedBy || !startedBy || !pinned || !started) return undefined;

  const [stops, answeredAt] = [new Map<string, StepsStop>(), new Map<string, number>()];
  let [workedUntil, ms] = [0, 0];
  let suspended: WorkflowState["suspended"];
  for (const event of events) {
    const { type, recordedAt } = event;
    if (type === WorkflowTakenUp.type) [workedUntil, suspended] = [recordedAt, undefined];
    if (workedUntil > 0 && /^(step|workflow)\./.test(type)) {
      ms += Math.max(recordedAt - workedUntil, 0);
      workedUntil = recordedAt;
    }
    suspended = payloadOf(WorkflowSuspended, event) ?? suspended;
    const [stop, moved] = [payloadOf(StepsStopped, event), payloadOf(HoldMoved, event)];
    if (stop) stops.set(stop.key, stop);
    if (moved && moved.status !== "used" && moved.status !== "withdrawn")
      answeredAt.set(moved.id, recordedAt);
  }

  return {
    workflow: pinned.definition as Workflow,
    authorOrigin: pinnedBy.origin,
    installed: pinned.installed,
    started,
    startedBy,
    steps,
    awaited,
    stops,
    answeredAt,
    workedUntil,
    suspended,
    spent: {
      ms,
      steps: [...steps.values()].filter(({ kind }) => isWork(kind)).length,
      tokens: listModelUses(state).reduce((sum, { tokens = 0 }) => sum + tokens, 0),
    },
    hasEnded: events.some(({ type }) => type === RunFinished.type),
  };
}
