import { getErrorCode, getErrorMessage, isTrustedOrigin, repeat } from "@keelson/core-contracts";
import { draft } from "@keelson/event-store";
import {
  combineLabels,
  createRecorder,
  OutcomeReported,
  RunFinished,
  readHalt,
  readRunState,
  toEnvelope,
  WorkflowSuspended,
  WorkflowTakenUp,
} from "@keelson/runs";
import type { z } from "zod";
import { MAX_CHARACTERS } from "../definition/expression.js";
import { listRequiredTools } from "../definition/step.js";
import type { WorkflowDeps } from "../deps.js";
import type { StepsStop } from "../events.js";
import { hearWorkflow } from "../hear-workflow.js";
import { readRunSignal } from "./check-signals.js";
import type { Frame } from "./frame.js";
import type { RunContext } from "./run-context.js";
import { openStepConversation } from "./run-context.js";
import { runSteps } from "./run-steps.js";
import { RunSuspended, StepFailed, StepStopped } from "./step-errors.js";
import { createStepGroup } from "./step-group.js";
import { DEFAULT_STEPS } from "./take-step.js";
import { createWaits } from "./waits.js";
import { toWorkflowState, type WorkflowState } from "./workflow-state.js";

/** The lease under which a run is driven. */
export interface RunLease {
  readonly signal: AbortSignal;
  /** Someone is waiting for the run's report, so the run waits longer before it is suspended. */
  readonly isAwaited: boolean;
  /** If this attempt fails, no other follows. */
  readonly isLast: boolean;
  confirmLease(): Promise<void>;
}

type Ending = z.input<typeof RunFinished.payload>;

const POLL_MS = 250;

/** Drives a run as far as it can go. Returns when to resume it, or undefined if it has ended. */
export async function resumeRun(
  deps: WorkflowDeps,
  id: string,
  lease: RunLease,
): Promise<number | undefined> {
  const { journal, database, now } = deps;
  const state = toWorkflowState(await readRunState(journal, database, id));
  if (!state || state.hasEnded) return undefined;
  const { startedBy, started } = state;
  const run = { id, project: startedBy.project, actor: startedBy.actor };

  const asked = await readRunSignal(deps, run, started.schedule);
  if (asked instanceof RunSuspended) return asked.until ?? Infinity;

  const registry = await deps.openTools();
  const recorder = createRecorder({ ...deps, endsIfRedacted: true }, run);
  const [suspension, never] = [new AbortController(), new AbortController().signal];
  const trail = {
    causeId: startedBy.id,
    labels: combineLabels(startedBy, { origin: state.authorOrigin, sensitivity: "public" }),
  };
  const outermost: Frame = {
    results: {},
    locals: { inputs: started.inputs },
    trail,
    instance: "",
    stopped: never,
    interrupted: never,
    flags: [],
    timeouts: [],
  };
  const whole = createStepGroup({ deps, recorder, run, state }, outermost, "run");
  const context: RunContext = {
    deps,
    registry,
    recorder,
    run,
    state,
    suspension,
    caller: started.caller,
    confirmLease: lease.confirmLease,
    waits: createWaits({
      now,
      since: state.workedUntil,
      patienceMs: lease.isAwaited ? 60_000 : 5000,
      suspension,
    }),
    stop: (reason) => whole.stop({ reason }),
  };

  const atEnd = () => ({ causeId: trail.causeId, ...trail.labels });
  const runToEnd = async (): Promise<Ending | RunSuspended> => {
    try {
      await recorder.recordEvent(WorkflowTakenUp, {}, atEnd());
      // These messages have fixed keys, so they are stored only the first time.
      const position = { causeId: startedBy.id, labels: combineLabels(startedBy) };
      const authored = { workflow: state.workflow, origin: state.authorOrigin };
      await hearWorkflow(
        openStepConversation(context, outermost, "start"),
        authored,
        started.inputs,
        position,
      );
      deps.atFaultPoint?.("run.taken_up");
      const missing =
        state.steps.size === 0 &&
        listRequiredTools(state.workflow).find((name) => !registry.tools.has(name));
      if (missing)
        return {
          status: "failed",
          error: `It calls ${missing}, and there is no such tool, so nothing was done. See: keelson tools list`,
        };
      const running = watchRun(context, lease, () => runSteps(context, whole.frame));
      const ending = await running.then(toCompletedEnding, async (error) =>
        toFailedEnding(state, error, await whole.getStop()),
      );
      deps.atFaultPoint?.("run.played");
      return ending;
    } catch (error) {
      if (!(error instanceof RunSuspended)) throw error;
      await recorder.recordEvent(WorkflowSuspended, { until: error.until }, atEnd());
      deps.atFaultPoint?.("run.suspended");
      return error;
    }
  };

  const outcome = await runToEnd().catch((error): Ending => {
    const isHopeless =
      getErrorCode(error) === "run_erased" || (lease.isLast && !lease.signal.aborted);
    if (isHopeless) return { status: "failed", error: getErrorMessage(error) };
    throw error;
  });
  if (outcome instanceof RunSuspended) return outcome.until ?? Infinity;
  await lease.confirmLease();
  return finishRun(context, outermost, outcome);
}

/** Lets a cancellation, the run's time limit and the loss of the lease reach a step that is under way. */
async function watchRun(
  { deps, run, state, suspension, stop }: RunContext,
  lease: RunLease,
  work: () => Promise<unknown>,
) {
  const deadline = deps.now() + (state.started.budget.seconds ?? Infinity) * 1000 - state.spent.ms;
  async function poll() {
    if (deps.now() >= deadline) await stop("seconds");
    if ((await readHalt(deps.journal, deps.database, run)) === "cancelled") await stop("cancelled");
  }
  const leave = () => suspension.abort(lease.signal.reason);
  if (lease.signal.aborted) leave();
  lease.signal.addEventListener("abort", leave);
  const watch = repeat(poll, { pauseMs: POLL_MS, onError: () => {} });
  try {
    return await work();
  } finally {
    lease.signal.removeEventListener("abort", leave);
    await watch.stop();
  }
}

const toCompletedEnding = (result: unknown): Ending => ({
  status: "completed",
  result:
    JSON.stringify(result).length > MAX_CHARACTERS ? "The result was too large to keep." : result,
});

function toFailedEnding(
  { started: { budget } }: WorkflowState,
  error: unknown,
  stop: StepsStop | undefined,
): Ending {
  if (!(error instanceof StepFailed || error instanceof StepStopped)) throw error;
  if (stop?.reason === "cancelled") return { status: "cancelled" };
  if (stop?.reason === "access_lost")
    return { status: "failed", error: "Whoever started it has lost access." };
  if (stop) {
    const limit = { steps: DEFAULT_STEPS, ...budget }[stop.reason as keyof typeof budget];
    return { status: "failed", error: `It has used its budget of ${limit} ${stop.reason}.` };
  }
  return {
    status: "failed",
    error:
      error instanceof StepFailed ? `${error.step} failed. ${error.message}` : "It was stopped.",
  };
}

async function finishRun(
  { deps, run, state, isAccepted }: RunContext,
  { trail }: Frame,
  ending: Ending,
): Promise<undefined> {
  for (const hold of state.awaited.values()) await deps.checkpoint.holds.withdraw(hold);
  const envelope = { ...toEnvelope(run), ...trail.labels, causeId: trail.causeId };
  const events = [draft(RunFinished, ending, { ...envelope, identity: `end of ${run.id}` })];
  // A verifier that a model wrote is that model's opinion.
  if (isAccepted === false || (isAccepted && ending.status === "completed")) {
    const verifier = {
      verifier: `workflow ${state.workflow.name}`,
      verifierKind: "check",
      verified: isTrustedOrigin(state.authorOrigin),
    } as const;
    events.push(
      draft(
        OutcomeReported,
        { outcome: isAccepted ? "success" : "failure", ...verifier },
        envelope,
      ),
    );
  }
  await deps.database.transaction((tx) => deps.journal.append(tx, events));
  deps.atFaultPoint?.("run.finished");
}
