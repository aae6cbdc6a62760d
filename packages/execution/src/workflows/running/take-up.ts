import { codeOf, isTrusted, messageOf, repeat } from "@keelson/core-contracts/internal";
import { draft, type EventDraft } from "@keelson/event-store";
import type { z } from "zod";
import { OutcomeReported, RunFinished } from "../../events.js";
import { eventsOfRun } from "../../history/read-events.js";
import type { AgentDeps } from "../../loop/deps.js";
import { haltOf } from "../../signals/signals.js";
import { combined } from "../../steps/labels.js";
import { envelopeOf } from "../../steps/phases.js";
import { createStepRunner } from "../../steps/step-runner.js";
import { MAX_CHARACTERS } from "../definition/expression.js";
import { ROOT, toolsNeededBy } from "../definition/step.js";
import { type Stop, WorkflowSuspended, WorkflowTakenUp } from "../events.js";
import type { Drive } from "./drive.js";
import { Failed, Stopped, Suspended } from "./endings.js";
import type { Frame } from "./frame.js";
import { signalTo } from "./heed-signals.js";
import { withdraw } from "./holds.js";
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
  given: AgentDeps,
  id: string,
  turn: Turn,
): Promise<number | undefined> {
  const { journal, database, workflows, now } = given;
  const state = projectionOf(await eventsOfRun(journal, database, id));
  if (!state || state.hasEnded) return undefined;
  const { startedBy, started } = state;
  const run = { id, project: startedBy.project, actor: startedBy.actor };

  const asked = await signalTo(given, run, started.schedule);
  if (asked instanceof Suspended) return asked.until ?? Infinity;

  const deps = { ...given, ...(await workflows.tools()) };
  const [runner, leaving, never] = [
    createStepRunner({ ...deps, endsIfRedacted: true }),
    new AbortController(),
    new AbortController().signal,
  ];
  const trail = {
    causeId: startedBy.id,
    labels: combined(startedBy, { origin: state.authorOrigin, sensitivity: "public" }),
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
  const whole = stoppable({ deps, runner, run, state }, outermost, "run");
  const drive: Drive = {
    deps,
    runner,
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

  const note = (event: Pick<EventDraft, "type" | "payload">) =>
    runner.record(run, { ...event, causeId: trail.causeId, ...trail.labels });
  const takeTurn = async (): Promise<Ending | Suspended> => {
    try {
      await note({ type: WorkflowTakenUp, payload: {} });
      deps.atFaultPoint?.("run.taken_up");
      const missing =
        state.steps.size === 0 &&
        toolsNeededBy(state.workflow).find((name) => !deps.registry.tools.has(name));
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
      await note({ type: WorkflowSuspended, payload: { until: error.until } });
      deps.atFaultPoint?.("run.suspended");
      return error;
    }
  };

  const outcome = await takeTurn().catch((error): Ending => {
    const isHopeless = codeOf(error) === "run_erased" || (turn.isLast && !turn.signal.aborted);
    if (isHopeless) return { status: "failed", error: messageOf(error) };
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
    if ((await haltOf(deps.journal, deps.database, run)) === "cancelled") await stop("cancelled");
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
  for (const hold of state.awaited.values()) await withdraw(deps, hold);
  const envelope = { ...envelopeOf(run), ...trail.labels, causeId: trail.causeId };
  const events = [draft(RunFinished, ending, { ...envelope, identity: `end of ${run.id}` })];
  // A verifier that a model wrote is that model's opinion.
  if (isAccepted === false || (isAccepted && ending.status === "completed")) {
    const verifier = {
      verifier: `workflow ${state.workflow.name}`,
      verifierKind: "check",
      verified: isTrusted(state.authorOrigin),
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
