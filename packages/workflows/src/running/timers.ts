import { toMilliseconds } from "../definition/duration.js";
import { type Frame, type RunVisit, toLabel, toStepKey, trackFlags } from "./frame.js";
import type { RunContext } from "./run-context.js";
import { StepFailed, StepStopped } from "./step-errors.js";
import { createStepGroup } from "./step-group.js";
import { SleepStep, TimerStep } from "./step-kinds.js";
import { recordStep } from "./take-step.js";

async function recordDeadline(context: RunContext, frame: Frame, key: string, ms: number) {
  const readClock = () => ({ until: context.deps.now() + ms });
  return (await recordStep(context, frame, key, TimerStep, { ms }, readClock)).until;
}

export async function sleep(context: RunContext, frame: Frame, key: string, ms: number) {
  const until = await recordDeadline(context, frame, `${key}/timer`, ms);
  const wait = () => context.waits.wait(frame.stopped, until).then(() => ({}));
  await recordStep(context, frame, key, SleepStep, { until }, wait);
}

/** Work that finishes by itself keeps its result, even if its time ran out meanwhile. */
export async function withTimeout<Value>(
  context: RunContext,
  visit: RunVisit,
  frame: Frame,
  work: (frame: Frame) => Promise<Value>,
): Promise<Value> {
  if (visit.step.timeout === undefined) return work(frame);
  const ms = toMilliseconds(visit.step.timeout);
  const key = `${toStepKey(visit.path, frame)}/timeout`;
  const until = await recordDeadline(context, frame, key, ms);
  const [watched, flags] = trackFlags(frame);
  const steps = createStepGroup(context, watched, key);
  const ring = () => steps.stop({ reason: "timeout" });
  let turnOff: (() => Promise<void>) | undefined;
  // Steps replayed from the journal set no alarm. An answer given in time counts however late it is read, but
  // no call or prompt begins late.
  async function beforeStep(isWork: boolean) {
    turnOff ??= context.waits.setAlarm(until, ring);
    if (isWork && context.deps.now() >= until) await ring();
  }
  try {
    return await work({ ...steps.frame, timeouts: [...frame.timeouts, beforeStep] });
  } catch (error) {
    await turnOff?.();
    if (!(error instanceof StepStopped && (await steps.getStop()))) throw error;
    const doubt = flags.isUncertain
      ? " A call was under way, and may or may not have taken effect."
      : "";
    throw new StepFailed(toLabel(visit), `It took over ${ms / 1000} s.${doubt}`, {
      isFinal: flags.isUncertain,
    });
  } finally {
    await turnOff?.();
  }
}
