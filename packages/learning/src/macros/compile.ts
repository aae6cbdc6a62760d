import type { WorkflowStep } from "@keelson/execution";
import type { IsRead } from "./following/macro-state.js";
import { compileNamedTest } from "./following/named-values.js";
import { quoteField } from "./mining/call-index.js";
import {
  type Binding,
  type ItemFilter,
  isLoop,
  type MacroStep,
  type Routine,
  type StepCondition,
} from "./routine.js";

/** A routine, with the child macros that its calls trigger. */
export interface NestedRoutine extends Routine {
  readonly name: string;
  readonly children: readonly NestedRoutine[];
}

/** The id of the step whose result triggers a macro. */
export const TRIGGER_STEP = "first";
const MAX_ROUNDS = 20;
/** How tools say in one word that they have found nothing. */
const NOTHING = ["null", "None", "undefined", "[]", "{}"];

/** The expressions by which later steps refer to a call's result and to its arguments. */
interface CallExpressions {
  readonly result: string;
  readonly arguments: string;
}

interface CompileScope {
  readonly call: CallExpressions;
  readonly earlier: ReadonlyMap<string, CallExpressions>;
}

const toTemplateSlot = (expression: string) => `\${{ ${expression} }}`;
const toLiteral = (value: unknown) => `\`${JSON.stringify(value).replaceAll("`", "\\u0060")}\``;

export const compileMacro = (routine: NestedRoutine, isRead: IsRead) => ({
  ...routine,
  steps: compileRoutine(routine, isRead),
});

/**
 * Compiles the steps after the trigger call into workflow steps, with every child inlined. An
 * approval step goes before each call that is not a read.
 */
export function compileRoutine(routine: NestedRoutine, isRead: IsRead): WorkflowStep[] {
  let count = 0;

  function compileSteps(own: NestedRoutine, scope: CompileScope): WorkflowStep[] {
    const { after, steps } = own;
    const loop = steps.find((step) => isLoop(after, step));
    const others = steps.filter((step) => step !== loop);
    function inner(some: readonly MacroStep[], call: CallExpressions) {
      const compiled = (areReads: boolean) =>
        some
          .filter(({ tool }) => isRead(tool) === areReads)
          .map((step) => compileStep(step, own, { ...scope, call }));
      return [...toParallel(compiled(true)), ...compiled(false)];
    }
    if (!loop) return inner(others, scope.call);

    // A loop whose arguments never change is polling: the other steps run once, on its final
    // result. Any other loop is paging: the other steps run for each page.
    const id = `call${++count}`;
    const latest = { ...scope.call, result: `(${id} || ${scope.call.result})` };
    const changed = Object.entries(loop.with)
      .filter(([, one]) => changesEachRound(one))
      .map(([name]) => `arguments.${quoteField(name)}`);
    if (changed.length === 0)
      return [compileLoop(loop, id, scope, [{ sleep: "1s" }], []), ...inner(others, latest)];
    // Only the first call's arguments are kept, so a step that needs an argument which changes from
    // page to page is left to the model.
    const repeatable = others.filter((step) =>
      Object.values(step.with).every((one) => one.from !== "call" || !changed.includes(one.path)),
    );
    return [
      ...inner(others, scope.call),
      compileLoop(loop, id, scope, [], inner(repeatable, { ...scope.call, result: id })),
    ];
  }

  function compileStep(step: MacroStep, { after, children }: NestedRoutine, scope: CompileScope) {
    const [id, item] = [`call${++count}`, `item${count}`];
    const given = compileArguments(step, scope, item);
    const child = isRead(step.tool) && children.find((one) => one.after === step.tool);
    const below = {
      call: { result: id, arguments: compileObject(given) },
      earlier: new Map([...scope.earlier, [after, scope.call]]),
    };
    const calls = [
      ...compileCall(id, step.tool, given, isRead),
      ...(child ? compileSteps(child, below) : []),
    ];

    const { each, only, when } = step;
    const list = each && compilePath(resolveCall(scope, each.earlier), each.path);
    const done = list
      ? [{ forEach: `${list}${compileFilter(only)}`, as: item, steps: calls }]
      : calls;
    const [sole, ...more] = done;
    // An earlier call may not have been made in this conversation.
    const tests = [
      ...listEarlierTools(step).flatMap((tool) =>
        scope.earlier.has(tool) ? [] : resolveCall(scope, tool).result,
      ),
      ...(when ? [compileCondition(when, scope.call)] : []),
    ];
    if (tests.length > 0) return { if: tests.join(" && "), then: done };
    return sole && more.length === 0 ? sole : { steps: done };
  }

  /**
   * Each round reads the previous round's result. It reuses the first call's arguments, and
   * increments any page number or offset.
   */
  function compileLoop(
    step: MacroStep,
    id: string,
    scope: CompileScope,
    before: WorkflowStep[],
    then: WorkflowStep[],
  ) {
    const given = compileArguments(
      step,
      { ...scope, call: { ...scope.call, result: `(${id} || ${scope.call.result})` } },
      "",
    );
    for (const [name, one] of Object.entries(step.with))
      if (one.from === "call" && one.plus)
        given.set(
          name,
          `${compilePath(scope.call, one.path)} + ${toLiteral(one.plus)} * (index + \`1\`)`,
        );
    const rounds: WorkflowStep = {
      repeat: MAX_ROUNDS,
      until: `!(${compileCondition(step.when, { ...scope.call, result: id })})`,
      steps: [...before, ...compileCall(id, step.tool, given, isRead), ...then],
    };
    return { if: compileCondition(step.when, scope.call), then: [rounds] };
  }

  const call = { result: TRIGGER_STEP, arguments: "inputs.arguments" };
  return compileSteps(routine, { call, earlier: new Map() });
}

/** Whether an argument changes from one round of a loop to the next. */
const changesEachRound = (binding: Binding) =>
  binding.from === "call" && (binding.plus !== undefined || !binding.path.startsWith("arguments"));

const toParallel = (steps: WorkflowStep[]) => (steps.length > 1 ? [{ parallel: steps }] : steps);

/** Builds the workflow steps for one call, from an expression for each argument. */
export function compileCall(
  id: string,
  tool: string,
  given: ReadonlyMap<string, string>,
  isRead: IsRead,
): WorkflowStep[] {
  const filled = [...given].map(([name, expression]) => [
    name,
    /^`[^`]*`$/.test(expression) ? JSON.parse(expression.slice(1, -1)) : toTemplateSlot(expression),
  ]);
  const call = { id, call: tool, with: Object.fromEntries(filled) };
  const approval = `A macro would call ${tool} with ${toTemplateSlot(compileObject(given))}. Go ahead?`;
  return isRead(tool) ? [call] : [{ approval }, call];
}

const compileObject = (given: ReadonlyMap<string, string>) =>
  given.size === 0
    ? "`{}`"
    : `{ ${[...given].map(([name, expression]) => `${quoteField(name)}: ${expression}`).join(", ")} }`;

const listEarlierTools = ({ each, with: given }: MacroStep) => [
  ...new Set([
    ...(each?.earlier === undefined ? [] : [each.earlier]),
    ...Object.values(given).flatMap((one) => (one.from === "earlier" ? one.tool : [])),
  ]),
];

function resolveCall({ call, earlier }: CompileScope, tool: string | undefined): CallExpressions {
  if (tool === undefined) return call;
  const given = `inputs.earlier.${quoteField(tool)}`;
  return earlier.get(tool) ?? { result: given, arguments: `${given}.arguments` };
}

/** Turns a path within a call into an expression. */
const compilePath = ({ result, arguments: given }: CallExpressions, path: string) =>
  path.startsWith("arguments")
    ? path.replace("arguments", () => given)
    : path.replace(/json|text/, (field) => `${result}.${field}`);

function compileArguments(step: MacroStep, scope: CompileScope, item: string) {
  function compileBinding(binding: Binding): string {
    if (binding.from === "constant") return toLiteral(binding.value);
    const { path, type } = binding;
    const value =
      binding.from === "item"
        ? `${item}${path === "@" ? "" : `.${path}`}`
        : compilePath(
            resolveCall(scope, binding.from === "earlier" ? binding.tool : undefined),
            path,
          );
    // A value that is blank or has the wrong type evaluates to null, which ends the macro.
    const isWord = ` && !contains(@, ' ') && !contains(@, ${toLiteral("\n")}) && !contains(${toLiteral(NOTHING)}, @)`;
    const isText = "type(@) == 'string' && @";
    const test =
      {
        word: isText + isWord,
        string: isText,
        array: "type(@) == 'array' && @ && !contains(@, '')",
      }[type as string] ?? `type(@) == '${type}'`;
    return `([${value}][?${test}]${binding.asText ? ".to_string(@)" : ""} | [0])`;
  }
  return new Map(Object.entries(step.with).map(([name, one]) => [name, compileBinding(one)]));
}

const compileComparison = (path: string, { is, value }: Extract<ItemFilter, { value: unknown }>) =>
  `${path} ${is === "equal" ? "==" : "!="} ${toLiteral(value)}`;

function compileFilter(only: ItemFilter | undefined): string {
  if (!only || only.is === "first") return only ? " | [:1]" : "";
  if ("value" in only) return ` | [?${compileComparison(only.path, only)}]`;
  const named = (words: "said" | "lately") => `[?${compileNamedTest(words, only.path)}]`;
  return only.is === "named"
    ? ` | ${named("lately")}`
    : ` | (@ && (${named("lately")} || [@][?!(${named("said")})][]))`;
}

function compileCondition(when: StepCondition | undefined, call: CallExpressions): string {
  if (!when) return "`false`";
  if ("value" in when) return compileComparison(compilePath(call, when.path), when);
  if (when.is === "below")
    return `${compilePath(call, when.path)} < ${compilePath(call, when.limit)}`;
  return when.is === "present"
    ? compilePath(call, when.path)
    : `!(${compilePath(call, when.path)})`;
}
