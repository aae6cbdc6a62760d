import { getErrorMessage } from "@keelson/core-contracts";
import { listNames } from "./expression.js";
import { hasName, type KnownNames, listKnownNames, nestNames } from "./known-names.js";
import { getGuardTimes, getStepList, listAllSteps, STEP_LISTS, type WorkflowStep } from "./step.js";
import { listConditions, listExpressions } from "./template.js";

type Path = (string | number)[];

/** Thrown from deep in a definition, for the schema to report at its place. */
class Mistake {
  readonly path: Path;
  readonly message: string;
  constructor(path: Path, message: string) {
    this.path = path;
    this.message = message;
  }
}

const MAX_DEPTH = 8;
const FIELDS = ["text", "json", "settled"];
const RESERVED = ["inputs", "result", "error", "index"];

/** Finds the first thing in a well-formed definition that could never work, such as an id that no earlier step has. */
export function findMistake(
  workflow: WorkflowStep & { result?: unknown; inputs?: object },
): Mistake | undefined {
  const ids = new Set<string>();

  function checkStep(step: WorkflowStep, path: Path, known: KnownNames, depth: number): void {
    if (depth > MAX_DEPTH) throw new Mistake(path, `is over ${MAX_DEPTH} steps deep`);
    for (const field of ["id", "as"] as const) {
      const name = step[field];
      if (name && (RESERVED.includes(name) || ids.has(name) || hasName(known, name)))
        throw new Mistake([...path, field], `${name} is taken. Choose another name`);
    }
    if (step.id) ids.add(step.id);
    if (
      getGuardTimes(step.repair) > 0 &&
      !getStepList(step, "repair").length &&
      !step.call &&
      !step.prompt
    )
      throw new Mistake(
        [...path, "repair"],
        "needs steps, since a model repairs only a call or a prompt",
      );

    for (const field of ["with", "prompt", "approval"] as const)
      checkExpressions([...path, field], known, () => listExpressions(step[field]));
    for (const field of ["if", "forEach"] as const)
      checkExpressions([...path, field], known, () => listConditions(step[field]));

    // A later round can read what an earlier one found.
    if (step.repeat)
      for (const [, { id }] of listAllSteps({ steps: step.steps }))
        if (id) known.own.add(`earlier ${id}`);

    for (const list of STEP_LISTS) {
      const steps = getStepList(step, list);
      if (steps.length === 0) continue;
      const isLoop = list === "steps" && (step.forEach ?? step.repeat) !== undefined;
      const added = isLoop
        ? ["index", ...(step.forEach ? [step.as ?? "item"] : [])]
        : (GUARD_LOCALS[list] ?? []);
      const shared = nestNames(known, ...added);
      const scopes = new Set<KnownNames>();
      for (const [at, one] of steps.entries()) {
        const scope = list === "parallel" || list === "race" ? nestNames(known) : shared;
        const place = list === "verify" || list === "repair" ? [list, "steps"] : [list];
        checkStep(one, [...path, ...place, at], scope, depth + 1);
        scopes.add(scope);
      }
      if (isLoop && step.forEach) continue;
      for (const { own } of scopes)
        for (const name of own) if (!added.includes(name)) known.own.add(name);
    }

    checkExpressions([...path, "until"], nestNames(known, "index"), () =>
      listConditions(step.until),
    );
    const that = typeof step.verify === "object" ? step.verify.that : step.verify;
    checkExpressions([...path, "verify"], nestNames(known, "result", step.id ?? "result"), () =>
      listConditions(that),
    );
    if (step.id) known.own.add(step.id);
    if (step.id && (step.call ?? step.prompt) && !step.recover)
      for (const field of FIELDS) known.own.add(`${step.id}.${field}`);
  }

  try {
    const inputs = Object.keys(workflow.inputs ?? {}).map((name) => `inputs.${name}`);
    const known = { own: new Set(["inputs", ...inputs]) };
    checkStep(workflow, [], known, 0);
    checkExpressions(["result"], known, () => listExpressions(workflow.result));
    return undefined;
  } catch (error) {
    if (error instanceof Mistake) return error;
    throw error;
  }
}

const GUARD_LOCALS: Readonly<Record<string, string[]>> = {
  verify: ["result"],
  repair: ["error"],
  recover: ["error"],
};

function checkExpressions(path: Path, known: KnownNames, expressions: () => string[]): void {
  let names: string[];
  try {
    names = expressions().flatMap(listNames);
  } catch (error) {
    const advice = /number/i.test(getErrorMessage(error))
      ? ". Put a number in backticks, as in `3`"
      : "";
    throw new Mistake(
      path,
      `is not a valid expression: ${getErrorMessage(error).replace(/\.$/, "")}${advice}`,
    );
  }
  const isKnown = (name: string) => {
    const [whole, field] = name.split(".");
    const hasAnyField =
      field !== undefined && whole !== "inputs" && !hasName(known, `${whole}.text`);
    return hasAnyField || hasName(known, name) || hasName(known, `earlier ${name}`);
  };
  const unknown = names.find((name) => !isKnown(name));
  if (unknown === undefined) return;
  if (unknown.startsWith("inputs."))
    throw new Mistake(path, `uses ${unknown}, which is not among its inputs`);
  if (unknown.includes("."))
    throw new Mistake(path, `uses ${unknown}, and that step has only text and json`);
  const advice = /^(true|false|null)$/.test(unknown)
    ? `Write it in backticks, as \`${unknown}\``
    : `Put text in single quotes. Known here: ${[...new Set(listKnownNames(known))]
        .filter((name) => !/[ .]/.test(name))
        .slice(-12)
        .join(", ")}`;
  throw new Mistake(path, `uses ${unknown}, which no earlier step has as its id. ${advice}`);
}
