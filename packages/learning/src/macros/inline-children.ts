import { getErrorCode, getErrorMessage } from "@keelson/core-contracts";
import { defineWorkflow, type Workflow } from "@keelson/execution";
import { compileCall, compileRoutine, type NestedRoutine, TRIGGER_STEP } from "./compile.js";
import type { IsRead } from "./following/macro-state.js";
import type { Macro } from "./macro.js";
import { quoteField } from "./mining/call-index.js";
import { isLoop, MAX_CALLS, type MacroStep } from "./routine.js";

/** How deeply macros may nest. */
const MAX_LEVELS = 4;

/** Inlines a macro's children, as deep as a workflow's limits allow. */
export function inlineChildren(macro: Macro, all: readonly Macro[], isRead: IsRead): NestedRoutine {
  for (let levels = MAX_LEVELS; levels > 1; levels -= 1) {
    const nested = expand(macro, all, macro.body.steps, levels);
    if (!findWorkflowProblem(nested, isRead)) return nested;
  }
  return expand(macro, all, macro.body.steps, 1);
}

function expand(
  macro: Macro,
  all: readonly Macro[],
  steps: MacroStep[],
  levels: number,
): NestedRoutine {
  const { name, after } = macro.body;
  const calls = (tool: string) => steps.some((step) => step.tool === tool && !isLoop(after, step));
  // A macro that calls its own tool for the rest of a list is its own child: it does for each item
  // what it did for the first.
  const inside = [...all.filter(({ id }) => macro.uses.some((used) => used.id === id)), macro];
  const children = inside
    .filter(({ body }) => levels > 1 && calls(body.after))
    .map((child) => {
      const isListed = steps.some((step) => step.tool === child.body.after && step.each);
      function isDone(step: MacroStep) {
        if (child === macro && step.tool === after) return true;
        if (isLoop(child.body.after, step) || needsResult(step)) return false;
        // Skip a step that the parent makes too, or that would be the same call for every item.
        return (
          calls(step.tool) ||
          (isListed && Object.values(step.with).every(({ from }) => from !== "call"))
        );
      }
      return expand(
        child,
        all,
        child.body.steps.filter((step) => !isDone(step)),
        levels - 1,
      );
    });
  return { name, after, steps, children: children.filter((child) => child.steps.length > 0) };
}

/**
 * Whether a step uses its trigger's result. If not, a parent that calls the same tool has already
 * made the same call.
 */
const needsResult = ({ each, with: given }: MacroStep) =>
  (each !== undefined && each.earlier === undefined) ||
  Object.values(given).some((one) => one.from === "call" && !one.path.startsWith("arguments"));

/** Builds a workflow of the trigger call and everything that follows from it. */
export function toWorkflow(
  nested: NestedRoutine,
  isRead: IsRead,
  names: readonly string[] = [],
): Workflow {
  return defineWorkflow({
    name: nested.name,
    inputs: {
      arguments: { type: "object", default: {}, description: `For ${nested.after}.` },
      said: { default: "", description: "The user's words, in lower case, each between spaces." },
      lately: { default: "", description: "Those since the last write." },
      earlier: { type: "object", default: {}, description: "Calls made before, by tool." },
    },
    budget: { steps: 1 + MAX_CALLS },
    steps: [
      ...compileCall(TRIGGER_STEP, nested.after, compileInputArguments(names), isRead),
      ...compileRoutine(nested, isRead),
    ],
  });
}

const compileInputArguments = (names: readonly string[]) =>
  new Map(names.map((name) => [name, `inputs.arguments.${quoteField(name)}`]));

/** Says why a routine is not a valid workflow, or returns undefined if it is one. */
export function findWorkflowProblem(nested: NestedRoutine, isRead: IsRead): string | undefined {
  try {
    toWorkflow(nested, isRead);
    return undefined;
  } catch (error) {
    if (getErrorCode(error) === "invalid_input") return getErrorMessage(error);
    throw error;
  }
}
