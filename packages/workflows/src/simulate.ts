import type { Registry } from "@keelson/capabilities";
import type { Conversation } from "@keelson/checkpoint";
import { getErrorMessage } from "@keelson/core-contracts";
import { explainVerdict, removeQuotes } from "@keelson/safety";
import { isTrue, namesIn, type Values } from "./definition/expression.js";
import { actionOf, labelOf, listsIn, pathTo, ROOT, type WorkflowStep } from "./definition/step.js";
import { bare, expressionsIn, fill, itemsOf } from "./definition/template.js";
import type { Workflow } from "./definition/workflow.js";
import type { Prediction } from "./prediction.js";

const MAX_PREDICTIONS = 500;

const WHEN: Readonly<Record<string, string>> = {
  verify: "to verify",
  repair: "to repair a failure",
  recover: "after a failure",
  cleanUp: "to clean up",
};

/** Each step that a run could take, and the verdict that each call would get now. Nothing runs, and nothing is stored. */
export async function simulate(
  registry: Registry,
  open: (registry?: Registry) => Conversation,
  workflow: Workflow,
  inputs: Values,
) {
  const steps: Prediction[] = [];
  let isCut = false;
  // Arguments with some left out would never fit the tool's schema.
  const [checked, unchecked] = [open(registry), open()];

  async function judged(name: string, written: Values = {}, known: Values) {
    const parts = Object.entries(written).filter(
      ([, value]) => unknownIn(expressionsIn(value), known).length === 0,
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

  async function visit(
    step: WorkflowStep,
    path: string,
    known: Values,
    depth: number,
    when?: string,
  ) {
    isCut ||= steps.length >= MAX_PREDICTIONS;
    if (isCut) return;
    const { forEach: items, if: condition, approval = step.prompt } = step;
    const conditions = [condition, items].flatMap((one) =>
      typeof one === "string" ? bare(one) : expressionsIn(one),
    );
    const dependsOn = unknownIn([...conditions, ...expressionsIn([step.with, approval])], known);
    const isKnown = dependsOn.length === 0;
    const own: Prediction = {
      step: labelOf(step, path),
      action: actionOf(step),
      depth,
      when,
      dependsOn,
    };
    if (path !== ROOT) steps.push(own);

    let rounds: Values[] = [{}];
    let skipped: string | undefined;
    try {
      if (step.call) Object.assign(own, await judged(step.call, step.with, known));
      else
        own.detail =
          approval && isKnown ? `${fill(approval, known)}` : (approval ?? detailOf(step));
      if (condition && isKnown) skipped = isTrue(bare(condition), known) ? "else" : "then";
      if (items && isKnown) {
        const list = itemsOf(items, known);
        if (!Array.isArray(list)) throw new Error("forEach needs a list.");
        rounds = list.map((item, index) => ({ index, [step.as ?? "item"]: item }));
      }
    } catch (error) {
      own.problem = getErrorMessage(error);
    }

    for (const [list, inner] of listsIn(step).filter(([name]) => name !== skipped)) {
      const only =
        WHEN[list] ?? (condition && !isKnown ? (list === "then" ? "if so" : "if not") : undefined);
      for (const round of list === "steps" ? rounds : [{}])
        for (const [at, one] of inner.entries())
          await visit(one, pathTo(path, list, at), { ...known, ...round }, depth + 1, only);
    }
  }

  await visit(workflow, ROOT, { inputs }, -1);
  return { steps, isCut };
}

const unknownIn = (expressions: readonly string[], known: Values) =>
  [...new Set(expressions.flatMap(namesIn))].filter(
    (name) => !name.includes(".") && !Object.hasOwn(known, name),
  );

function detailOf({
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
