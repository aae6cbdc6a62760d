import type { Registry } from "@keelson/capabilities";
import type { Conversation } from "@keelson/checkpoint";
import { getErrorMessage } from "@keelson/core-contracts";
import { explainVerdict, removeQuotes } from "@keelson/safety";
import { listNames, type Values } from "./definition/expression.js";
import {
  GUARD_LISTS,
  getAction,
  STEP_LISTS,
  type StepList,
  toStepLabel,
  type WorkflowStep,
} from "./definition/step.js";
import { fill, listConditions, listExpressions } from "./definition/template.js";
import type { Workflow } from "./definition/workflow.js";
import type { Prediction } from "./prediction.js";
import { finishAsync, LoopError, type StepScope, walkWorkflow } from "./walker.js";

const MAX_PREDICTIONS = 500;

const GUARD_PURPOSES: Partial<Record<StepList, string>> = {
  verify: "to verify",
  repair: "to repair a failure",
  recover: "after a failure",
  cleanUp: "to clean up",
};
const BRANCH_CONDITIONS: Partial<Record<StepList, string>> = { then: "if so", else: "if not" };

/**
 * Predicts each step that a run could take, and the verdict that each call would get now. Nothing runs, and
 * nothing is stored. `open` opens a conversation, which checks arguments against the registry if it is given one.
 */
export async function simulateWorkflow(
  registry: Registry,
  open: (registry?: Registry) => Conversation,
  workflow: Workflow,
  inputs: Values,
) {
  const steps: Prediction[] = [];
  let isCut = false;
  // Arguments whose values are unknown are left out, and the rest would never fit the tool's schema.
  const [checked, unchecked] = [open(registry), open()];

  async function predictCall(name: string, written: Values = {}, known: Values) {
    const parts = Object.entries(written).filter(
      ([, value]) => listUnknownNames(listExpressions(value), known).length === 0,
    );
    const given = fill(Object.fromEntries(parts), known) as Values;
    const isPartial = parts.length < Object.keys(written).length && registry.tools.has(name);
    const call = { id: "predicted", name, arguments: JSON.stringify(given) };
    const verdict = removeQuotes(await (isPartial ? unchecked : checked).predict(call));
    return {
      detail: JSON.stringify({ ...written, ...given }),
      verdict,
      explanation: explainVerdict(verdict),
    };
  }

  // No step has a result here, so only `locals` are ever known.
  const start: StepScope & { parent?: Prediction } = {
    results: {},
    locals: { inputs },
    instance: "",
  };
  await walkWorkflow(workflow, start, finishAsync, {
    async visitStep({ step, path, within, act, walkList }, scope) {
      isCut ||= steps.length >= MAX_PREDICTIONS;
      if (isCut) return;
      const { locals: known, parent } = scope;
      const { approval: text = step.prompt } = step;
      const expressions = [
        ...listConditions(step.if ?? step.forEach),
        ...listExpressions([step.with, text]),
      ];
      const dependsOn = listUnknownNames(expressions, known);
      const isKnown = dependsOn.length === 0;
      const reasons = { ...GUARD_PURPOSES, ...(parent?.dependsOn.length ? BRANCH_CONDITIONS : {}) };
      const own: Prediction = {
        step: toStepLabel(step, path),
        action: getAction(step),
        depth: parent ? parent.depth + 1 : -1,
        when: within && reasons[within.list],
        dependsOn,
      };
      if (parent) steps.push(own);

      const inner = { ...scope, parent: own };
      // Where the path that a run would take cannot be known, each list is shown once.
      let unwalked: readonly StepList[] = STEP_LISTS;
      try {
        if (step.call) Object.assign(own, await predictCall(step.call, step.with, known));
        else own.detail = text && isKnown ? `${fill(text, known)}` : (text ?? describeStep(step));
        if (isKnown && !step.repeat) {
          await act(inner);
          unwalked = GUARD_LISTS;
        }
      } catch (error) {
        own.problem = error instanceof LoopError ? "forEach needs a list." : getErrorMessage(error);
      }
      for (const list of unwalked) await walkList(list, inner);
    },

    async joinBranches(_, scope, { count, walkBranch }) {
      for (let at = 0; at < count && !isCut; at += 1) await walkBranch(at, scope);
    },
  });
  return { steps, isCut };
}

const listUnknownNames = (expressions: readonly string[], known: Values) =>
  [...new Set(expressions.flatMap(listNames))].filter(
    (name) => !name.includes(".") && !Object.hasOwn(known, name),
  );

function describeStep({
  forEach,
  if: condition,
  repeat,
  until,
  sleep,
}: WorkflowStep): string | undefined {
  if (repeat) return until ? `until ${until}, at most ${repeat} times` : `${repeat} times`;
  const given = forEach ?? condition ?? sleep;
  return typeof given === "object" ? JSON.stringify(given) : given?.toString();
}
