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
import { inputsFor } from "./definition/inputs.js";
import type { Workflow } from "./definition/workflow.js";
import type { WorkflowDeps } from "./deps.js";
import { readDetailedReport } from "./detailed-report.js";
import { type RunBudget, WorkflowPinned, WorkflowStarted } from "./events.js";
import { createRunControl } from "./run-control.js";
import { enqueueRun } from "./run-job.js";

/** A definition, with whose words it is. */
export interface Authored {
  readonly workflow: Workflow;
  readonly origin: Origin;
  readonly installed?: ArtifactRef;
}

export interface Start extends Authored {
  readonly project: string;
  readonly inputs?: Values;
  /** It can only lower the workflow's own. */
  readonly budget?: RunBudget;
  readonly priority?: number;
  readonly schedule?: string;
  /** Where its paths start from. By default this process's folder. */
  readonly folder?: string;
  /** Whoever starts it is about to drive it, so no worker is to take it first. */
  readonly isAwaited: boolean;
}

const lowest = (a?: number, b?: number) =>
  a === undefined || b === undefined ? (a ?? b) : Math.min(a, b);

/** Makes a run, and the job that carries it, in the caller's transaction. */
export async function startWorkflow(
  deps: WorkflowDeps,
  tx: Transaction,
  caller: Caller,
  start: Start,
): Promise<string> {
  const { project, workflow, schedule } = start;
  requireScope(caller, project, "internal");
  const id = deps.ids("run");
  const run = { id, project, actor: caller.entityId };
  const labels = { origin: caller.speaksAs.user, sensitivity: "internal" } as const;
  const payload = { workflow: workflow.name, schedule, endUser: caller.onBehalfOf?.endUser };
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

/** The same for a run that has begun already, as one that plans first has. */
export async function pinWorkflow(
  deps: WorkflowDeps,
  tx: Transaction,
  caller: Caller,
  { run, labels, causeId }: { run: Run; labels: Labels; causeId: string },
  { workflow, origin, installed, schedule, isAwaited, ...start }: Start,
): Promise<void> {
  const inputs = inputsFor(workflow.inputs, start.inputs);
  await requireNoCredential("The workflow, or an input,", [installed ? null : workflow, inputs]);
  const [own = {}, given = {}] = [workflow.budget, start.budget];
  const budget = {
    steps: lowest(own.steps, given.steps),
    tokens: lowest(own.tokens, given.tokens),
    seconds: lowest(own.seconds, given.seconds),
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

/** Starts a run and drives it here. With nobody to attend it, it is only queued. */
export async function runWorkflow(
  deps: WorkflowDeps,
  caller: Caller,
  start: Omit<Start, "isAwaited">,
  attendance?: Attendance,
) {
  const isAwaited = attendance !== undefined;
  const id = await deps.database.transaction((tx) =>
    startWorkflow(deps, tx, caller, { ...start, isAwaited }),
  );
  deps.atFaultPoint?.("run.created");
  if (attendance) await attend(deps, caller, id, attendance);
  return readDetailedReport(deps, caller, id);
}

export interface Attendance {
  readonly signal: AbortSignal;
  /** Pause it if the signal aborts. Otherwise a worker goes on with it. */
  readonly attached?: boolean;
  /** Told for as long as another process has the run. */
  readonly onBusy?: () => void;
}

/** Drives a run here until it ends or has to wait. If another process has it, or died with it, this waits for that lease. */
export async function attend(
  deps: WorkflowDeps,
  caller: Caller,
  id: string,
  { signal, attached, onBusy }: Attendance,
): Promise<void> {
  const [left, over] = [new AbortController(), new AbortController()];
  const leaving = (async () => {
    if (!signal.aborted) await once(signal, "abort", { signal: over.signal });
    // Paused first, so that no worker takes it up in between.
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

/** One that was erased has too. */
export async function hasEnded({ journal, database }: WorkflowDeps, id: string): Promise<boolean> {
  const marks = { stream: id, types: [WorkflowStarted.type, RunFinished.type], limit: 2 };
  const { items } = await journal.query(database, FULL_GRANT, marks);
  return items.length !== 1 || items[0]?.type !== WorkflowStarted.type || !items[0].payload;
}
