import type { ToolArguments } from "@keelson/core-contracts";
import type { CallAnswer } from "@keelson/runs";
import { ExpressionError, type Values } from "./definition/expression.js";
import { getAction, getStepList, type WorkflowStep } from "./definition/step.js";
import { fill } from "./definition/template.js";
import { finishSync, getValues, LoopError, type StepScope, walkWorkflow } from "./walker.js";

/** A tool call that a workflow would make. */
export interface PlannedCall {
  readonly name: string;
  readonly arguments: ToolArguments;
  /** The call is directly inside a `repeat`, so an answer that was already used will not do. */
  readonly isAnew: boolean;
  /** An approval step comes before the call in the same list. */
  readonly needsApproval: boolean;
}

/** What `planNextCalls` returns. */
export interface CallPlan {
  /** The calls that could be made next, in parallel. Empty once there is nothing left to do. */
  readonly wanted: readonly PlannedCall[];
  /** Why a run would have failed here. No call is then wanted. */
  readonly mismatch?: string;
}

class Mismatch extends Error {}

/** Thrown to leave a list of steps at a call whose answer is not known yet. */
const PENDING = Symbol("pending");

/**
 * Says which calls come next, given the answers known so far. It is for a host whose client makes the calls, so it
 * runs nothing and ignores guards. A list stops at the first call with no answer, while other branches go on.
 */
export function planNextCalls(
  steps: readonly WorkflowStep[],
  given: Values,
  findAnswer: (call: PlannedCall) => CallAnswer | undefined,
  maxCalls: number,
): CallPlan {
  const wanted: PlannedCall[] = [];
  let calls = 0;

  function answerCall(call: PlannedCall) {
    if (++calls > maxCalls) throw new Mismatch(`It would take over ${maxCalls} calls.`);
    const answer = call.needsApproval ? undefined : findAnswer(call);
    if (answer?.isError) throw new Mismatch(`${call.name} failed.`);
    if (answer) return { text: answer.text, json: answer.json };
    wanted.push(call);
    throw PENDING;
  }

  try {
    const start: StepScope = { results: { ...given }, locals: {}, instance: "" };
    walkWorkflow({ steps: [...steps] }, start, finishSync, {
      visitStep: (visit, scope) => visit.keepResult(scope, visit.act(scope)),

      performLeaf({ step, within }, scope) {
        if (step.prompt !== undefined) throw new Mismatch("A prompt step can only be run.");
        if (step.call === undefined || !within) return null;
        const earlier = getStepList(within.step, within.list).slice(0, within.at);
        return answerCall({
          name: step.call,
          arguments: fill(step.with ?? {}, getValues(scope)) as Values,
          isAnew: getAction(within.step) === "repeat",
          needsApproval: within.list !== "parallel" && earlier.some((one) => one.approval),
        });
      },

      // Unlike in a run, the ids inside a `parallel` cannot be read after it.
      joinBranches(_, scope, { action, count, walkBranch }) {
        if (action === "race") throw new Mismatch("A race step can only be run.");
        const results = Array.from({ length: count }, (_, at) => {
          try {
            return walkBranch(at, { ...scope, results: { ...scope.results } });
          } catch (error) {
            if (error === PENDING) return PENDING;
            throw error;
          }
        });
        if (results.includes(PENDING)) throw PENDING;
        return results;
      },
    });
  } catch (error) {
    if (error !== PENDING) return { wanted: [], mismatch: describeMismatch(error) };
  }
  return { wanted };
}

function describeMismatch(error: unknown): string {
  if (error instanceof Mismatch) return error.message;
  if (error instanceof LoopError) return error.mismatch;
  if (error instanceof ExpressionError) return "A result lacks a value that was expected.";
  throw error;
}
