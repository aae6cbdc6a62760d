import { ExpressionError, evaluate, isTrue, type Values } from "./definition/expression.js";
import {
  getAction,
  getStepList,
  ROOT,
  type StepList,
  toChildPath,
  type WorkflowStep,
} from "./definition/step.js";
import { fill, unwrapExpression } from "./definition/template.js";

/** The names that a step's expressions can read. */
export interface StepScope {
  /** The results of earlier steps, by id. Steps in sequence share this object. */
  readonly results: Values;
  /** Other names, such as a loop's item, or the error that is being recovered from. */
  readonly locals: Values;
  /** Tells apart the times that one step runs, with a segment for each item, round and attempt: `:2:t0`. */
  readonly instance: string;
}

export const getValues = ({ results, locals }: StepScope): Values => ({ ...results, ...locals });

export const nestScope = <Scope extends StepScope>(
  scope: Scope,
  instance: string | number | undefined,
  locals?: Values,
): Scope => ({
  ...scope,
  instance: instance === undefined ? scope.instance : `${scope.instance}:${instance}`,
  locals: { ...scope.locals, ...locals },
});

/** A step that the walker has reached. `Result` is a promise for an asynchronous driver. */
export interface StepVisit<Scope, Result> {
  readonly step: WorkflowStep;
  readonly path: string;
  /** The enclosing step, and which of its lists has this step at which index. */
  readonly within?: { readonly step: WorkflowStep; readonly list: StepList; readonly at: number };
  /** Carries out the step's action, without its guards. */
  act(scope: Scope): Result;
  /** Walks one of the step's lists in order, and returns the last result. */
  walkList(list: StepList, scope: Scope): Result;
  /** Lets later steps read `result` by this step's id, and returns it. */
  keepResult(scope: Scope, result: unknown): unknown;
}

/** The branches of a `parallel` or a `race`, or the items of a `forEach`. */
export interface Branches<Scope, Result> {
  readonly action: "parallel" | "race" | "forEach";
  readonly count: number;
  /** Give each branch its own copy of `results`, so that it cannot read another branch's. */
  walkBranch(at: number, scope: Scope): Result;
}

/** What differs between running a workflow, planning a macro's calls and simulating. */
export interface WalkDriver<Scope, Result> {
  /** Called for every step. The simplest driver returns `visit.keepResult(scope, visit.act(scope))`. */
  visitStep(visit: StepVisit<Scope, Result>, scope: Scope): Result;
  /** Performs a `call`, `prompt`, `approval` or `sleep`. */
  performLeaf?(visit: StepVisit<Scope, Result>, scope: Scope): Result;
  joinBranches(visit: StepVisit<Scope, Result>, scope: Scope, all: Branches<Scope, Result>): Result;
  /** Called once an `if` has chosen, before its steps begin. */
  onChoice?(visit: StepVisit<Scope, Result>, scope: Scope, taken: "then" | "else"): Result;
}

/** A loop cannot go on. Unlike the message, `mismatch` quotes no value from a result. */
export class LoopError extends ExpressionError {
  readonly mismatch: string;

  constructor(message: string, mismatch: string) {
    super(message);
    this.mismatch = mismatch;
  }
}

/** Yields what the driver returns and is resumed with its value, so one walker serves both kinds of driver. */
type Walk = Generator<unknown, unknown, unknown>;

export function finishSync(walk: Walk): unknown {
  let next = walk.next();
  while (!next.done) next = walk.next(next.value);
  return next.value;
}

export async function finishAsync(walk: Walk): Promise<unknown> {
  let next = walk.next();
  while (!next.done) next = walk.next(await next.value);
  return next.value;
}

/**
 * The only interpreter of a definition's control flow: order, conditions, loops, paths, ids and scopes.
 * It catches nothing, so a driver leaves a list of steps by throwing. `finish` is `finishSync` or `finishAsync`.
 */
export function walkWorkflow<Scope extends StepScope, Result>(
  root: WorkflowStep,
  rootScope: Scope,
  finish: (walk: Walk) => Result,
  driver: WalkDriver<Scope, Result>,
): Result {
  type Visit = StepVisit<Scope, Result>;

  function walkStep(step: WorkflowStep, path: string, scope: Scope, within?: Visit["within"]) {
    const visit: Visit = {
      step,
      path,
      within,
      act: (inner) => finish(act(visit, inner)),
      walkList: (list, inner) => finish(walkList(visit, list, inner)),
      keepResult({ results }, result) {
        if (step.id) results[step.id] = result;
        return result;
      },
    };
    return driver.visitStep(visit, scope);
  }

  function walkChild({ step, path }: Visit, list: StepList, at: number, scope: Scope) {
    const child = getStepList(step, list)[at] as WorkflowStep;
    return walkStep(child, toChildPath(path, list, at), scope, { step, list, at });
  }

  function* walkList(visit: Visit, list: StepList, scope: Scope): Walk {
    let last: unknown = null;
    for (const at of getStepList(visit.step, list).keys())
      last = yield walkChild(visit, list, at, scope);
    return last;
  }

  function* act(visit: Visit, scope: Scope): Walk {
    const { step } = visit;
    const action = getAction(step);
    switch (action) {
      case "steps":
        return yield* walkList(visit, "steps", scope);
      case "if": {
        const taken = isTrue(unwrapExpression(`${step.if}`), getValues(scope)) ? "then" : "else";
        yield driver.onChoice?.(visit, scope, taken);
        return yield* walkList(visit, taken, scope);
      }
      case "parallel":
      case "race":
        return yield driver.joinBranches(visit, scope, {
          action,
          count: getStepList(step, action).length,
          walkBranch: (at, own) => walkChild(visit, action, at, own),
        });
      case "forEach": {
        const items = evaluateItems(step, getValues(scope));
        const { as = "item" } = step;
        return yield driver.joinBranches(visit, scope, {
          action,
          count: items.length,
          walkBranch: (index, own) =>
            visit.walkList("steps", nestScope(own, index + 1, { index, [as]: items[index] })),
        });
      }
      case "repeat":
        return yield* repeat(visit, scope);
      default:
        return yield driver.performLeaf?.(visit, scope);
    }
  }

  function* repeat(visit: Visit, scope: Scope): Walk {
    const { repeat: most = 1, until } = visit.step;
    let last: unknown;
    for (let index = 0; index < most; index += 1) {
      const round = nestScope(scope, index + 1, { index });
      last = yield* walkList(visit, "steps", round);
      if (until && isTrue(unwrapExpression(until), getValues(round))) return last;
    }
    if (!until) return last;
    throw new LoopError(
      `${until} was still not true after ${most} rounds.`,
      `A loop has not ended after ${most} rounds.`,
    );
  }

  return walkStep(root, ROOT, rootScope);
}

function evaluateItems({ forEach }: WorkflowStep, values: Values): unknown[] {
  const items =
    typeof forEach === "string"
      ? evaluate(unwrapExpression(forEach), values)
      : fill(forEach, values);
  if (Array.isArray(items)) return items;
  throw new LoopError(
    `forEach needs a list, and ${forEach} gave ${JSON.stringify(items).slice(0, 80)}.`,
    "A result has no list where one was expected.",
  );
}
