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
import { ROOT, toolsNeededBy } from "../definition/step.js";
import type { WorkflowDeps } from "../deps.js";
import type { Stop } from "../events.js";
import { hearWorkflow } from "../hear-workflow.js";
import type { Drive } from "./drive.js";
import { openStepConversation } from "./drive.js";
import { Failed, Stopped, Suspended } from "./endings.js";
import type { Frame } from "./frame.js";
import { signalTo } from "./heed-signals.js";
import { play } from "./play.js";
import { type Projection, projectionOf } from "./projection.js";
import { stoppable } from "./stoppable.js";
import { DEFAULT_STEPS } from "./take-step.js";
import { createWaits } from "./waits.js";

/** The lease under which a run is driven. */
export interface Turn {
  readonly signal: AbortSignal;
  /** Someone is waiting for the run's account, and so sits through longer waits. */
  readonly isAwaited: boolean;
  /** If this turn fails too, no other follows. */
  readonly isLast: boolean;
  confirmLease(): Promise<void>;
}

type Ending = z.input<typeof RunFinished.payload>;

const POLL_MS = 250;

/** Drives a run as far as it can go. Returns when to take it up again, unless it is over. */
export async function takeUp(
  deps: WorkflowDeps,
  id: string,
  turn: Turn,
): Promise<number | undefined> {
  const { journal, database, now } = deps;
  const state = projectionOf(await readRunState(journal, database, id));
  if (!state || state.hasEnded) return undefined;
  const { startedBy, started } = state;
  const run = { id, project: startedBy.project, actor: startedBy.actor };

  const asked = await signalTo(deps, run, started.schedule);
  if (asked instanceof Suspended) return asked.until ?? Infinity;

  const registry = await deps.openTools();
  const recorder = createRecorder({ ...deps, endsIfRedacted: true }, run);
  const [leaving, never] = [new AbortController(), new AbortController().signal];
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
    tallies: [],
    timeouts: [],
  };
  const whole = stoppable({ deps, recorder, run, state }, outermost, "run");
  const drive: Drive = {
    deps,
    registry,
    recorder,
    run,
    state,
    leaving,
    caller: started.caller,
    confirmLease: turn.confirmLease,
    waits: createWaits({
      now,
      since: state.workedUntil,
      patienceMs: turn.isAwaited ? 60_000 : 5000,
      leaving,
    }),
    stop: (reason) => whole.stop({ reason }),
  };

  const atEnd = () => ({ causeId: trail.causeId, ...trail.labels });
  const takeTurn = async (): Promise<Ending | Suspended> => {
    try {
      await recorder.recordEvent(WorkflowTakenUp, {}, atEnd());
      // Only the first turn stores anything by this.
      const position = { causeId: startedBy.id, labels: combineLabels(startedBy) };
      const authored = { workflow: state.workflow, origin: state.authorOrigin };
      await hearWorkflow(
        openStepConversation(drive, outermost, "start"),
        authored,
        started.inputs,
        position,
      );
      deps.atFaultPoint?.("run.taken_up");
      const missing =
        state.steps.size === 0 &&
        toolsNeededBy(state.workflow).find((name) => !registry.tools.has(name));
      if (missing)
        return {
          status: "failed",
          error: `It calls ${missing}, and there is no such tool, so nothing was done. See: keelson tools list`,
        };
      const playing = watched(drive, turn, () => play(drive, state.workflow, ROOT, whole.frame));
      const ending = await playing.then(completed, async (error) =>
        endingOf(state, error, await whole.why()),
      );
      deps.atFaultPoint?.("run.played");
      return ending;
    } catch (error) {
      if (!(error instanceof Suspended)) throw error;
      await recorder.recordEvent(WorkflowSuspended, { until: error.until }, atEnd());
      deps.atFaultPoint?.("run.suspended");
      return error;
    }
  };

  const outcome = await takeTurn().catch((error): Ending => {
    const isHopeless =
      getErrorCode(error) === "run_erased" || (turn.isLast && !turn.signal.aborted);
    if (isHopeless) return { status: "failed", error: getErrorMessage(error) };
    throw error;
  });
  if (outcome instanceof Suspended) return outcome.until ?? Infinity;
  await turn.confirmLease();
  return finish(drive, outermost, outcome);
}

/** Lets a cancellation, the end of the run's time and the end of the turn reach a step that is under way. */
async function watched(
  { deps, run, state, leaving, stop }: Drive,
  turn: Turn,
  work: () => Promise<unknown>,
) {
  const deadline = deps.now() + (state.started.budget.seconds ?? Infinity) * 1000 - state.spent.ms;
  async function look() {
    if (deps.now() >= deadline) await stop("seconds");
    if ((await readHalt(deps.journal, deps.database, run)) === "cancelled") await stop("cancelled");
  }
  const leave = () => leaving.abort(turn.signal.reason);
  if (turn.signal.aborted) leave();
  turn.signal.addEventListener("abort", leave);
  const watch = repeat(look, { pauseMs: POLL_MS, onError: () => {} });
  try {
    return await work();
  } finally {
    turn.signal.removeEventListener("abort", leave);
    await watch.stop();
  }
}

const completed = (result: unknown): Ending => ({
  status: "completed",
  result:
    JSON.stringify(result).length > MAX_CHARACTERS ? "The result was too large to keep." : result,
});

function endingOf(
  { started: { budget } }: Projection,
  error: unknown,
  stop: Stop | undefined,
): Ending {
  if (!(error instanceof Failed || error instanceof Stopped)) throw error;
  if (stop?.reason === "cancelled") return { status: "cancelled" };
  if (stop?.reason === "access_lost")
    return { status: "failed", error: "Whoever started it has lost access." };
  if (stop) {
    const limit = { steps: DEFAULT_STEPS, ...budget }[stop.reason as keyof typeof budget];
    return { status: "failed", error: `It has used its budget of ${limit} ${stop.reason}.` };
  }
  return {
    status: "failed",
    error: error instanceof Failed ? `${error.step} failed. ${error.message}` : "It was stopped.",
  };
}

async function finish(
  { deps, run, state, isAccepted }: Drive,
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
