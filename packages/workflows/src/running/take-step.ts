import { allows, isAccessFault, isPermitted, isWithinCeiling } from "@keelson/core-contracts";
import type { Step, StepKind } from "@keelson/runs";
import { combineLabels } from "@keelson/runs";
import { ExpressionError, MAX_CHARACTERS } from "../definition/expression.js";
import { checkSignals } from "./check-signals.js";
import { type Frame, setFlag } from "./frame.js";
import type { RunContext } from "./run-context.js";
import { StepFailed, StepStopped } from "./step-errors.js";
import { isWork } from "./workflow-state.js";

export const DEFAULT_STEPS = 10_000;
/** Steps allowed beyond the budget, so that a run which has used it up can still clean up. */
const CLEAN_UP_STEPS = 1000;
/** The limit on steps of every kind, so that loops which call nothing also end. */
const MAX_JOURNALED = 400_000;

/** The only way from a workflow to the step runner. A finished step returns its result, whatever has happened since. */
export async function takeStep<Proposal, Result>(
  context: RunContext,
  frame: Frame,
  step: Omit<Step<Proposal, Result>, "causeId" | "labels">,
) {
  const { recorder, state, suspension } = context;
  const [key, kind] = [step.key, step.kind.kind];
  const earlier = state.steps.get(key);
  const begin = () => isWork(kind) && setFlag(frame, "hasBegun");
  suspension.signal.throwIfAborted();
  if (earlier?.isCommitted) begin();
  if (JSON.stringify(step.proposal).length > MAX_CHARACTERS)
    throw new ExpressionError("With its values filled in, it has over 4 million characters.");

  try {
    if (!earlier?.finished) await requireMayStart(context, frame, key, kind);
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
    if (error instanceof StepStopped && awaited)
      await context.deps.checkpoint.holds.withdraw(awaited);
    throw error;
  }
}

/** Takes a step that is safe to repeat, such as reading the clock, and returns the result that the journal keeps. */
export async function recordStep<Proposal, Result>(
  context: RunContext,
  frame: Frame,
  key: string,
  kind: StepKind<Proposal, Result>,
  proposal: NoInfer<Proposal>,
  compute: () => NoInfer<Result | Promise<Result>>,
): Promise<Result> {
  const perform = async () => ({ result: await compute() });
  return (await takeStep(context, frame, { key, kind, proposal, idempotent: true, perform }))
    .result;
}

/** Throws if the step may not begin, because of a stop, a timeout, a signal, lost access or the budget. */
async function requireMayStart(
  context: RunContext,
  frame: Frame,
  key: string,
  kind: string,
): Promise<void> {
  const { state, stop } = context;
  frame.stopped.throwIfAborted();
  for (const beforeStep of frame.timeouts) await beforeStep(isWork(kind));
  const answeredAt = state.answeredAt.get(state.awaited.get(key) ?? "");
  // A timeout or another branch may have fallen due before the answer, and must go first. The answer is in
  // the past, even if the clock that recorded it was ahead.
  if (answeredAt !== undefined)
    await context.waits.wait(frame.stopped, Math.min(answeredAt, context.deps.now()));
  await checkSignals(context, frame);
  if (!frame.cleansUp && !(await hasAccess(context))) await stop("access_lost");
  await context.confirmLease();

  if (!state.steps.has(key) && !frame.stopped.aborted) {
    const budget =
      (state.started.budget.steps ?? DEFAULT_STEPS) + (frame.cleansUp ? CLEAN_UP_STEPS : 0);
    const isOver =
      (isWork(kind) && state.spent.steps >= budget) || state.steps.size >= MAX_JOURNALED;
    if (isOver && frame.cleansUp)
      throw new StepFailed("the clean-up", "It took too many steps.", { isFinal: true });
    if (isOver) await stop("steps");
    else state.steps.set(key, { key, kind });
    if (!isOver && isWork(kind)) state.spent.steps += 1;
  }
  frame.stopped.throwIfAborted();
}

async function hasAccess({ deps, caller, run, state }: RunContext): Promise<boolean> {
  try {
    const now = (await deps.refresh?.(caller)) ?? caller;
    const mayRead = isWithinCeiling(now.grant.sensitivity, state.startedBy.sensitivity);
    return mayRead && isPermitted(now, "runs:start") && allows(now.grant.projects, run.project);
  } catch (error) {
    if (isAccessFault(error)) return false;
    throw error;
  }
}
