import { ExpressionError } from "../definition/expression.js";
import { labelOf, pathTo, type WorkflowStep } from "../definition/step.js";
import { act } from "./act.js";
import type { Drive } from "./drive.js";
import { Failed } from "./endings.js";
import { type Frame, keyOf, mark } from "./frame.js";
import { verified, withCleanUp, withRecover, withRepair, withRetry } from "./guards.js";
import type { Playing } from "./playing.js";
import { withTimeout } from "./timers.js";

/**
 * Plays a step from its beginning, every time that a run is taken up. What was done before comes back from the
 * journal, and nothing else decides what happens next, so no other state has to be saved.
 */
export async function play(
  drive: Drive,
  step: WorkflowStep,
  path: string,
  frame: Frame,
): Promise<unknown> {
  const label = labelOf(step, path);
  const playing: Playing = {
    drive,
    step,
    path,
    label,
    play: (...inner) => play(drive, ...inner),
    async inOrder(list, steps = [], own) {
      let last: unknown = null;
      for (const [at, one] of steps.entries())
        last = await play(drive, one, pathTo(path, list, at), own);
      return last;
    },
  };

  async function attempt(own: Frame, forModel?: Failed) {
    const work = async (inner: Frame) =>
      verified(playing, inner, await act(playing, inner, forModel));
    const { timeout } = step;
    try {
      return await (timeout === undefined
        ? work(own)
        : withTimeout(drive, own, { key: keyOf(path, own), label, timeout }, work));
    } catch (error) {
      if (error instanceof Failed && error.isFinal) mark(own, "isFinal");
      // A RangeError is a text that has outgrown what JavaScript can hold.
      throw error instanceof ExpressionError || error instanceof RangeError
        ? new Failed(label, error.message)
        : error;
    }
  }

  return withCleanUp(playing, frame, async (own) => {
    const accepted = await withRecover(playing, own, (own) =>
      withRepair(playing, own, (own, forModel) =>
        withRetry(playing, own, (own) => attempt(own, forModel)),
      ),
    );
    if (step.id) frame.results[step.id] = accepted;
    return accepted;
  });
}
