import type { ToolArguments } from "@keelson/core-contracts";
import type { CallAnswer } from "@keelson/runs";
import { ExpressionError, isTrue, type Values } from "./definition/expression.js";
import { actionOf, type WorkflowStep } from "./definition/step.js";
import { bare, fill, itemsOf } from "./definition/template.js";

export interface Wanted {
  readonly name: string;
  readonly arguments: ToolArguments;
  /** It comes from a `repeat`, so an answer that was given before will not do. */
  readonly isAnew: boolean;
  /** An approval stands before it. */
  readonly needsApproval: boolean;
}

export interface Rehearsal {
  /** The calls that could be made next, side by side. None, once there is nothing left to do. */
  readonly wanted: readonly Wanted[];
  /** Why a run would have failed here. Nothing is then wanted. */
  readonly mismatch?: string;
}

class Mismatch extends Error {}

/** In place of a result that is not known yet. */
const UNKNOWN = Symbol("unknown");

/**
 * Plays calls, branches and loops against the answers that are known so far, and does nothing itself. It is for an
 * entrance that cannot run a workflow, because someone else makes the calls. A list of steps stops at the first that lacks
 * its answer, while `parallel` and `forEach` go on with their other branches.
 */
export function rehearse(
  steps: readonly WorkflowStep[],
  given: Values,
  answerTo: (call: Wanted) => CallAnswer | undefined,
  maxCalls: number,
): Rehearsal {
  const wanted: Wanted[] = [];
  let calls = 0;

  function inOrder(list: readonly WorkflowStep[] = [], values: Values, isAnew: boolean): unknown {
    let last: unknown = null;
    let needsApproval = false;
    for (const step of list) {
      needsApproval ||= step.approval !== undefined;
      last = act(step, values, { isAnew, needsApproval });
      if (last === UNKNOWN) break;
      if (step.id) values[step.id] = last;
    }
    return last;
  }

  function act(step: WorkflowStep, values: Values, how: Omit<Wanted, "name" | "arguments">) {
    const together = (ends: unknown[]) => (ends.includes(UNKNOWN) ? UNKNOWN : ends);
    const branch = (list: WorkflowStep[] | undefined, more?: Values) =>
      inOrder(list, { ...values, ...more }, false);
    const action = actionOf(step);
    switch (action) {
      case "call":
        return call({
          ...how,
          name: `${step.call}`,
          arguments: fill(step.with ?? {}, values) as Values,
        });
      case "steps":
        return inOrder(step.steps, values, false);
      case "if":
        return inOrder(isTrue(bare(`${step.if}`), values) ? step.then : step.else, values, false);
      case "parallel":
        return together((step.parallel ?? []).map((one) => branch([one])));
      case "forEach": {
        const items = itemsOf(step.forEach, values);
        if (!Array.isArray(items))
          throw new Mismatch("A result has no list where one was expected.");
        return together(
          items.map((item, index) => branch(step.steps, { index, [step.as ?? "item"]: item })),
        );
      }
      case "repeat":
        for (let index = 0; index < (step.repeat ?? 1); index += 1) {
          const last = inOrder(step.steps, Object.assign(values, { index }), true);
          if (last === UNKNOWN || isTrue(bare(`${step.until}`), values)) return last;
        }
        throw new Mismatch(`A loop has not ended after ${step.repeat} rounds.`);
      case "approval":
      case "sleep":
        return null;
      default:
        throw new Mismatch(`A ${action} step can only be run.`);
    }
  }

  function call(one: Wanted) {
    if (++calls > maxCalls) throw new Mismatch(`It would take over ${maxCalls} calls.`);
    const answer = one.needsApproval ? undefined : answerTo(one);
    if (answer?.isError) throw new Mismatch(`${one.name} failed.`);
    if (!answer) wanted.push(one);
    return answer ? { text: answer.text, json: answer.json } : UNKNOWN;
  }

  try {
    inOrder(steps, { ...given }, false);
    return { wanted };
  } catch (error) {
    if (error instanceof Mismatch) return { wanted: [], mismatch: error.message };
    if (!(error instanceof ExpressionError)) throw error;
    return { wanted: [], mismatch: "A result lacks a value that was expected." };
  }
}
