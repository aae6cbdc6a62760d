import { HoldMoved } from "@keelson/checkpoint/internal";
import { type JournalEvent, payloadOf } from "@keelson/event-store";
import { RunFinished, StepCommitted, StepFinished, StepProposed } from "../../events.js";
import { ToolStep } from "../../steps/tool-records.js";
import type { Workflow } from "../definition/workflow.js";
import {
  HoldAwaited,
  StepsStopped,
  type Stop,
  WorkflowPinned,
  WorkflowStarted,
  WorkflowSuspended,
  WorkflowTakenUp,
} from "../events.js";
import { MODEL_KINDS, PromptStep, Spent } from "./step-kinds.js";

export interface StepState {
  readonly kind: string;
  readonly proposal?: unknown;
  readonly isCommitted?: boolean;
  readonly finished?: { readonly outcome: "done" | "refused"; readonly result: unknown };
}

/** What a budget of steps counts. */
export const isWork = (kind: string) => kind === ToolStep.kind || kind === PromptStep.kind;

/** All that there is to know of a workflow's run, from its events. Undefined for any other run, and for one that was erased. */
export function projectionOf(events: readonly JournalEvent[]) {
  const pinnedBy = events.find(({ type }) => type === WorkflowPinned.type);
  const startedBy = events.find(({ type }) => type === WorkflowStarted.type);
  const [pinned, started] = [
    payloadOf(WorkflowPinned, pinnedBy),
    payloadOf(WorkflowStarted, startedBy),
  ];
  if (!pinnedBy || !startedBy || !pinned || !started) return undefined;

  const state = {
    started,
    startedBy,
    installed: pinned.installed,
    authorOrigin: pinnedBy.origin,
    workflow: pinned.definition as Workflow,
    /** By key, in the order in which they were first proposed. */
    steps: new Map<string, StepState>(),
    stops: new Map<string, Stop>(),
    /** The last hold that each step has waited for. */
    awaited: new Map<string, string>(),
    /** When a person last answered each hold. */
    answeredAt: new Map<string, number>(),
    /** When it was last at work. */
    workedUntil: 0,
    spent: { steps: 0, tokens: 0, ms: 0 },
    suspended: undefined as { until?: number } | undefined,
    hasEnded: false,
  };
  for (const event of events) {
    const { type, recordedAt } = event;
    if (type === WorkflowTakenUp.type)
      [state.workedUntil, state.suspended] = [recordedAt, undefined];
    if (state.workedUntil > 0 && /^(step|workflow)\./.test(type)) {
      state.spent.ms += Math.max(recordedAt - state.workedUntil, 0);
      state.workedUntil = recordedAt;
    }
    state.suspended = payloadOf(WorkflowSuspended, event) ?? state.suspended;
    state.hasEnded ||= type === RunFinished.type;

    const [stop, awaited] = [payloadOf(StepsStopped, event), payloadOf(HoldAwaited, event)];
    if (stop) state.stops.set(stop.key, stop);
    if (awaited) state.awaited.set(awaited.key, awaited.hold);
    const moved = payloadOf(HoldMoved, event);
    if (moved && moved.status !== "used") state.answeredAt.set(moved.id, recordedAt);
    noteStep(state, event);
  }
  return state;
}
export type Projection = NonNullable<ReturnType<typeof projectionOf>>;

function noteStep(
  { steps, spent }: { steps: Map<string, StepState>; spent: { steps: number; tokens: number } },
  event: JournalEvent,
) {
  const proposed = payloadOf(StepProposed, event);
  if (proposed) steps.set(proposed.key, { kind: proposed.kind, proposal: proposed.proposal });
  if (proposed && isWork(proposed.kind)) spent.steps += 1;

  const committed = payloadOf(StepCommitted, event);
  if (committed)
    steps.set(committed.key, {
      ...steps.get(committed.key),
      kind: committed.kind,
      isCommitted: true,
    });

  const finished = payloadOf(StepFinished, event);
  if (!finished) return;
  steps.set(finished.key, { ...steps.get(finished.key), kind: finished.kind, finished });
  if (MODEL_KINDS.includes(finished.kind)) spent.tokens += Spent.parse(finished.result).tokens;
}
