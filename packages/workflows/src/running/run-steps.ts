import { toMilliseconds } from "../definition/duration.js";
import { ExpressionError } from "../definition/expression.js";
import { getAction, MAX_ITEMS, ROOT } from "../definition/step.js";
import { fill, fillText } from "../definition/template.js";
import { finishAsync, getValues, walkWorkflow } from "../walker.js";
import { runCallStep } from "./call-step.js";
import { joinAll, joinRace } from "./fork.js";
import { type Frame, type RunVisit, setFlag, toLabel, toStepKey } from "./frame.js";
import { verifyResult, withCleanUp, withRecover, withRepair, withRetry } from "./guards.js";
import { repairArguments, runPromptStep } from "./model-steps.js";
import { askApproval } from "./person-steps.js";
import type { RunContext } from "./run-context.js";
import { StepFailed } from "./step-errors.js";
import { BranchStep, ItemsStep } from "./step-kinds.js";
import { recordStep } from "./take-step.js";
import { sleep, withTimeout } from "./timers.js";

/**
 * Runs a workflow from its first step, each time that its run is resumed. A step that has finished returns its
 * result from the journal, and nothing else decides what happens next, so no other state has to be saved.
 */
export const runSteps = (context: RunContext, root: Frame): Promise<unknown> =>
  walkWorkflow(context.state.workflow, root, finishAsync, {
    visitStep: (visit, frame) =>
      withCleanUp(visit, frame, async (own) => {
        const result = await withRecover(visit, own, (own) =>
          withRepair(visit, own, (own, toRepair) =>
            withRetry(context, visit, own, (own) => attemptStep(context, visit, own, toRepair)),
          ),
        );
        // Kept before the clean-up begins, which may read it.
        return visit.keepResult(frame, result);
      }),

    performLeaf: (visit, frame) => performLeaf(context, visit, frame),

    onChoice({ step, path }, frame, taken) {
      const key = toStepKey(path, frame);
      return recordStep(context, frame, key, BranchStep, { if: `${step.if}` }, () => ({ taken }));
    },

    async joinBranches(visit, frame, branches) {
      const { action, count } = branches;
      const key = toStepKey(visit.path, frame);
      if (action === "race") return joinRace(context, frame, key, branches, toLabel(visit));
      if (action === "parallel") return joinAll(context, frame, key, branches, count);
      if (count > MAX_ITEMS)
        throw new ExpressionError(`forEach takes at most 10,000 items, and was given ${count}.`);
      await recordStep(context, frame, key, ItemsStep, {}, () => ({ count }));
      return joinAll(context, frame, key, branches, visit.step.concurrency ?? 1);
    },
  });

/** Makes one attempt at a step, and verifies its result, within the step's timeout. */
async function attemptStep(
  context: RunContext,
  visit: RunVisit,
  frame: Frame,
  toRepair?: StepFailed,
) {
  async function work(own: Frame) {
    // A definition may ask a model to repair only a call or a prompt.
    const last = await (toRepair ? performLeaf(context, visit, own, toRepair) : visit.act(own));
    const template = visit.path === ROOT ? context.state.workflow.result : undefined;
    const result = template === undefined ? last : fill(template, getValues(own));
    return verifyResult(context, visit, own, result);
  }
  try {
    return await withTimeout(context, visit, frame, work);
  } catch (error) {
    if (error instanceof StepFailed && error.isFinal) setFlag(frame, "isFinal");
    // A RangeError means that a text has outgrown what JavaScript can hold.
    throw error instanceof ExpressionError || error instanceof RangeError
      ? new StepFailed(toLabel(visit), error.message)
      : error;
  }
}

/** `toRepair` is the last attempt's failure, which the model is asked to put right. */
async function performLeaf(
  context: RunContext,
  visit: RunVisit,
  frame: Frame,
  toRepair?: StepFailed,
): Promise<unknown> {
  const { step, path } = visit;
  const [key, label, values] = [toStepKey(path, frame), toLabel(visit), getValues(frame)];
  switch (getAction(step)) {
    case "call": {
      const name = `${step.call}`;
      const written = step.with;
      const given = toRepair
        ? await repairArguments(context, frame, `${key}/repair`, toRepair, { name, written })
        : JSON.stringify(fill(written ?? {}, values));
      return runCallStep(context, frame, key, label, { name, arguments: given });
    }
    case "prompt":
      return runPromptStep(context, frame, key, label, {
        prompt: fillText(`${step.prompt}`, values),
        data: fill(step.with, values),
        problem: toRepair?.message,
      });
    case "approval":
      return askApproval(context, frame, key, label, fillText(`${step.approval}`, values));
    default:
      return sleep(context, frame, key, toMilliseconds(step.sleep)).then(() => null);
  }
}
