import { type Duration, millisecondsOf } from "../definition/duration.js";
import type { Drive } from "./drive.js";
import { Failed, Stopped } from "./endings.js";
import { type Frame, tallied } from "./frame.js";
import { SleepStep, TimerStep } from "./step-kinds.js";
import { stoppable } from "./stoppable.js";
import { takeStep } from "./take-step.js";

async function timeAfter(drive: Drive, frame: Frame, key: string, ms: number): Promise<number> {
  const perform = async () => ({ result: { until: drive.deps.now() + ms } });
  return (
    await takeStep(drive, frame, {
      key,
      kind: TimerStep,
      proposal: { ms },
      idempotent: true,
      perform,
    })
  ).result.until;
}

export async function sleep(drive: Drive, frame: Frame, key: string, ms: number): Promise<void> {
  const until = await timeAfter(drive, frame, `${key}/timer`, ms);
  const perform = () => drive.waits.wait(frame.stopped, until).then(() => ({ result: {} }));
  await takeStep(drive, frame, {
    key,
    kind: SleepStep,
    proposal: { until },
    idempotent: true,
    perform,
  });
}

/** Work that ends of itself stands, even if its time was up meanwhile. */
export async function withTimeout<Value>(
  drive: Drive,
  frame: Frame,
  { key, label, timeout }: { key: string; label: string; timeout: Duration },
  work: (frame: Frame) => Promise<Value>,
): Promise<Value> {
  const ms = millisecondsOf(timeout);
  const until = await timeAfter(drive, frame, `${key}/timeout`, ms);
  const [watched, tally] = tallied(frame);
  const steps = stoppable(drive, watched, `${key}/timeout`);
  const ring = () => steps.stop({ reason: "timeout" });
  let turnOff: (() => Promise<void>) | undefined;
  // Steps that had finished set no alarm. An answer that came in time counts however late it is read, but no work begins late.
  async function beforeStep(isWork: boolean) {
    turnOff ??= drive.waits.setAlarm(until, ring);
    if (isWork && drive.deps.now() >= until) await ring();
  }
  try {
    return await work({ ...steps.frame, timeouts: [...frame.timeouts, beforeStep] });
  } catch (error) {
    await turnOff?.();
    if (!(error instanceof Stopped && (await steps.why()))) throw error;
    const doubt = tally.isUncertain
      ? " A call was under way, and may or may not have taken effect."
      : "";
    throw new Failed(label, `It took over ${ms / 1000} s.${doubt}`, { isFinal: tally.isUncertain });
  } finally {
    await turnOff?.();
  }
}
