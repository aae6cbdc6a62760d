import { once } from "node:events";
import {
  type ArtifactRef,
  type Caller,
  FULL_GRANT,
  type Origin,
  pause,
  requireScope,
  toStoredCaller,
} from "@keelson/core-contracts";
import type { Transaction } from "@keelson/database";
import { deriveEventId, draft } from "@keelson/event-store";
import type { Run } from "@keelson/runs";
import { RunFinished, RunStarted, sendSignal, toEnvelope, toMarkIdentity } from "@keelson/runs";
import type { Labels } from "@keelson/safety";
import { requireNoCredential } from "@keelson/safety";
import type { Values } from "./definition/expression.js";
import { resolveInputs } from "./definition/inputs.js";
import type { Workflow } from "./definition/workflow.js";
import type { WorkflowDeps } from "./deps.js";
import { readDetailedReport } from "./detailed-report.js";
import { type RunBudget, WorkflowPinned, WorkflowStarted } from "./events.js";
import { createRunControl } from "./run-control.js";
import { enqueueRun } from "./run-job.js";

/** A definition, and the origin of its author's words. */
export interface AuthoredWorkflow {
  readonly workflow: Workflow;
  readonly origin: Origin;
  readonly installed?: ArtifactRef;
}

export interface WorkflowStart extends AuthoredWorkflow {
  readonly project: string;
  readonly inputs?: Values;
  /** This can only lower the workflow's own budget. */
  readonly budget?: RunBudget;
  readonly priority?: number;
  readonly schedule?: string;
  /** The folder that relative paths start from. By default, this process's. */
  readonly folder?: string;
  /** The caller is about to drive the run, so no worker should take it first. */
  readonly isAwaited: boolean;
}

const pickLowest = (a?: number, b?: number) =>
  a === undefined || b === undefined ? (a ?? b) : Math.min(a, b);

/** Creates a run and its job in the caller's transaction, and returns the run's id. */
export async function startWorkflow(
  deps: WorkflowDeps,
  tx: Transaction,
  caller: Caller,
  start: WorkflowStart,
): Promise<string> {
  const { project, workflow, schedule } = start;
  requireScope(caller, project, "internal");
  const id = deps.ids("run");
  const run = { id, project, actor: caller.entityId };
  const labels = { origin: caller.speaksAs.user, sensitivity: "internal" } as const;
  const payload = { workflow: workflow.name, schedule, ...caller.onBehalfOf };
  const identity = toMarkIdentity(run, "start");
  await deps.journal.append(tx, [
    draft(RunStarted, payload, { ...toEnvelope(run), ...labels, identity }),
  ]);
  await pinWorkflow(
    deps,
    tx,
    caller,
    { run, labels, causeId: deriveEventId(project, identity) },
    start,
  );
  return id;
}

/** Gives a run that has already started, such as one that planned first, its workflow and its job. */
export async function pinWorkflow(
  deps: WorkflowDeps,
  tx: Transaction,
  caller: Caller,
  { run, labels, causeId }: { run: Run; labels: Labels; causeId: string },
  { workflow, origin, installed, schedule, isAwaited, ...start }: WorkflowStart,
): Promise<void> {
  const inputs = resolveInputs(workflow.inputs, start.inputs);
  await requireNoCredential("The workflow, or an input,", [installed ? null : workflow, inputs]);
  const [own = {}, given = {}] = [workflow.budget, start.budget];
  const budget = {
    steps: pickLowest(own.steps, given.steps),
    tokens: pickLowest(own.tokens, given.tokens),
    seconds: pickLowest(own.seconds, given.seconds),
  };
  const envelope = { ...toEnvelope(run), ...labels, causeId };
  const { folder } = deps.surroundings(start.folder);
  await deps.journal.append(tx, [
    draft(WorkflowPinned, { definition: workflow, installed }, { ...envelope, origin }),
    draft(
      WorkflowStarted,
      { caller: toStoredCaller(caller), inputs, folder, schedule, budget },
      envelope,
    ),
  ]);
  await enqueueRun(deps, tx, run.id, {
    priority: start.priority ?? workflow.priority ?? 0,
    isAwaited,
  });
}

/** Starts a run, drives it in this process, and returns its report. Without `drive`, the run is only queued. */
export async function runWorkflow(
  deps: WorkflowDeps,
  caller: Caller,
  start: Omit<WorkflowStart, "isAwaited">,
  drive?: DriveOptions,
) {
  const isAwaited = drive !== undefined;
  const id = await deps.database.transaction((tx) =>
    startWorkflow(deps, tx, caller, { ...start, isAwaited }),
  );
  deps.atFaultPoint?.("run.created");
  if (drive) await driveRun(deps, caller, id, drive);
  return readDetailedReport(deps, caller, id);
}

export interface DriveOptions {
  readonly signal: AbortSignal;
  /** Pause the run if the signal aborts. Otherwise a worker goes on with it. */
  readonly attached?: boolean;
  /** Called repeatedly while another process holds the run's lease. */
  readonly onBusy?: () => void;
}

/** Drives a run in this process until it ends or has to wait. If another process holds its lease, this waits for it. */
export async function driveRun(
  deps: WorkflowDeps,
  caller: Caller,
  id: string,
  { signal, attached, onBusy }: DriveOptions,
): Promise<void> {
  const [left, over] = [new AbortController(), new AbortController()];
  const leaving = (async () => {
    if (!signal.aborted) await once(signal, "abort", { signal: over.signal });
    // The run is paused before its lease is released, so that no worker resumes it in between.
    if (attached) await sendSignal(createRunControl(deps), caller, id, "pause").catch(() => {});
    left.abort();
  })().catch(() => {});

  try {
    while (!left.signal.aborted && !(await deps.jobs.runNow(id, left.signal))) {
      if (await hasEnded(deps, id)) return;
      onBusy?.();
      await pause(250, left.signal);
    }
  } finally {
    over.abort();
    await leaving;
  }
}

/** A run that was erased counts as ended. */
export async function hasEnded({ journal, database }: WorkflowDeps, id: string): Promise<boolean> {
  const marks = { stream: id, types: [WorkflowStarted.type, RunFinished.type], limit: 2 };
  const { items } = await journal.query(database, FULL_GRANT, marks);
  return items.length !== 1 || items[0]?.type !== WorkflowStarted.type || !items[0].payload;
}
