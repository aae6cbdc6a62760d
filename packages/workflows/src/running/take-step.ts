import { allows, isAccessFault, isPermitted, isWithinCeiling } from "@keelson/core-contracts";
import type { Step } from "@keelson/runs";
import { combineLabels } from "@keelson/runs";
import { ExpressionError, MAX_CHARACTERS } from "../definition/expression.js";
import type { Drive } from "./drive.js";
import { Failed, Stopped } from "./endings.js";
import { type Frame, mark } from "./frame.js";
import { heedSignals } from "./heed-signals.js";
import { isWork } from "./projection.js";

export const DEFAULT_STEPS = 10_000;
/** Beyond the budget, so that a run which has used it up can still put things back. */
const CLEAN_UP_STEPS = 1000;
/** Of every kind, so that loops which call nothing end too. */
const MAX_JOURNALED = 400_000;

/** The one way from a workflow to the step runner. A step that has a result gives it, whatever has happened since. */
export async function takeStep<Proposal, Result>(
  drive: Drive,
  frame: Frame,
  step: Omit<Step<Proposal, Result>, "causeId" | "labels">,
) {
  const { recorder, state, leaving } = drive;
  const {
    key,
    kind: { kind },
  } = step;
  const earlier = state.steps.get(key);
  const begin = () => isWork(kind) && mark(frame, "hasBegun");
  leaving.signal.throwIfAborted();
  if (earlier?.isCommitted) begin();
  if (JSON.stringify(step.proposal).length > MAX_CHARACTERS)
    throw new ExpressionError("With its values filled in, it has over 4 million characters.");

  try {
    if (!earlier?.finished) await requireLeave(drive, frame, key, kind);
    const finished = await recorder.step({
      ...step,
      ...frame.trail,
      perform(record) {
        begin();
        return step.perform(record);
      },
    });
    frame.trail.causeId = finished.event.id;
    frame.trail.labels = combineLabels(frame.trail.labels, finished.event);
    return finished;
  } catch (error) {
    const awaited = state.awaited.get(key);
    if (error instanceof Stopped && awaited) await drive.deps.checkpoint.holds.withdraw(awaited);
    throw error;
  }
}

async function requireLeave(drive: Drive, frame: Frame, key: string, kind: string): Promise<void> {
  const { state, stop } = drive;
  frame.stopped.throwIfAborted();
  for (const beforeStep of frame.timeouts) await beforeStep(isWork(kind));
  const answeredAt = state.answeredAt.get(state.awaited.get(key) ?? "");
  // Something else may have fallen due before that. It is in the past, whatever a clock said then.
  if (answeredAt !== undefined)
    await drive.waits.wait(frame.stopped, Math.min(answeredAt, drive.deps.now()));
  await heedSignals(drive, frame);
  if (!frame.cleansUp && !(await hasAccess(drive))) await stop("access_lost");
  await drive.confirmLease();

  if (!state.steps.has(key) && !frame.stopped.aborted) {
    const budget =
      (state.started.budget.steps ?? DEFAULT_STEPS) + (frame.cleansUp ? CLEAN_UP_STEPS : 0);
    const isOver =
      (isWork(kind) && state.spent.steps >= budget) || state.steps.size >= MAX_JOURNALED;
    if (isOver && frame.cleansUp)
      throw new Failed("the clean-up", "It took too many steps.", { isFinal: true });
    if (isOver) await stop("steps");
    else state.steps.set(key, { key, kind });
    if (!isOver && isWork(kind)) state.spent.steps += 1;
  }
  frame.stopped.throwIfAborted();
}

async function hasAccess({ deps, caller, run, state }: Drive): Promise<boolean> {
  try {
    const now = (await deps.refresh?.(caller)) ?? caller;
    const mayRead = isWithinCeiling(now.grant.sensitivity, state.startedBy.sensitivity);
    return mayRead && isPermitted(now, "runs:start") && allows(now.grant.projects, run.project);
  } catch (error) {
    if (isAccessFault(error)) return false;
    throw error;
  }
}
