import type { WorkflowStep } from "@keelson/execution";
import { namedExpression } from "./following/said.js";
import type { IsRead } from "./following/scene.js";
import { fieldOf } from "./mining/fields.js";
import {
  type Binding,
  type Condition,
  isLoop,
  type MacroStep,
  type Pick,
  type Routine,
} from "./routine.js";

/** A routine, with the child macros that its calls trigger. */
export interface Nested extends Routine {
  readonly name: string;
  readonly children: readonly Nested[];
}

/** The id of the step whose result triggers a macro. */
export const FIRST = "first";
const MAX_ROUNDS = 20;
/** How tools say in one word that they have found nothing. */
const NOTHING = ["null", "None", "undefined", "[]", "{}"];

/** The expressions by which later steps refer to a call's result and to its arguments. */
interface Holder {
  readonly result: string;
  readonly arguments: string;
}

interface Scope {
  readonly call: Holder;
  readonly earlier: ReadonlyMap<string, Holder>;
}

const slot = (expression: string) => `\${{ ${expression} }}`;
const literal = (value: unknown) => `\`${JSON.stringify(value).replaceAll("`", "\\u0060")}\``;

/**
 * Compiles the steps after the trigger call into workflow steps, with every child inlined. An
 * approval step goes before each call that is not a read.
 */
export function compile(routine: Nested, isRead: IsRead): WorkflowStep[] {
  let count = 0;

  function stepsOf({ after, steps, children }: Nested, scope: Scope): WorkflowStep[] {
    const loop = steps.find((step) => isLoop(after, step));
    const others = steps.filter((step) => step !== loop);
    function inner(some: readonly MacroStep[], call: Holder) {
      const compiled = (areReads: boolean) =>
        some
          .filter(({ tool }) => isRead(tool) === areReads)
          .map((step) => stepOf(step, after, children, { ...scope, call }));
      return [...sideBySide(compiled(true)), ...compiled(false)];
    }
    if (!loop) return inner(others, scope.call);

    // A loop whose arguments never change is polling: the other steps run once, on its final
    // result. Any other loop is paging: the other steps run for each page.
    const id = `call${++count}`;
    const latest = { ...scope.call, result: `(${id} || ${scope.call.result})` };
    const changed = Object.entries(loop.with)
      .filter(([, one]) => changes(one))
      .map(([name]) => `arguments.${fieldOf(name)}`);
    if (changed.length === 0)
      return [loopOf(loop, id, scope, [{ sleep: "1s" }], []), ...inner(others, latest)];
    // Only the first call's arguments are kept, so a step that needs an argument which changes from
    // page to page is left to the model.
    const repeatable = others.filter((step) =>
      Object.values(step.with).every((one) => one.from !== "call" || !changed.includes(one.path)),
    );
    return [
      ...inner(others, scope.call),
      loopOf(loop, id, scope, [], inner(repeatable, { ...scope.call, result: id })),
    ];
  }

  function stepOf(step: MacroStep, after: string, children: Nested["children"], scope: Scope) {
    const [id, item] = [`call${++count}`, `item${count}`];
    const given = argumentsOf(step, scope, item);
    const child = isRead(step.tool) && children.find((one) => one.after === step.tool);
    const below = {
      call: { result: id, arguments: objectOf(given) },
      earlier: new Map([...scope.earlier, [after, scope.call]]),
    };
    const calls = [
      ...callOf(id, step.tool, given, isRead),
      ...(child ? stepsOf(child, below) : []),
    ];

    const { each, only, when } = step;
    const list = each && at(holderOf(scope, each.earlier), each.path);
    const done = list ? [{ forEach: `${list}${filterOf(only)}`, as: item, steps: calls }] : calls;
    const [sole, ...more] = done;
    // An earlier call may not have been made in this conversation.
    const tests = [
      ...earlierIn(step).flatMap((tool) =>
        scope.earlier.has(tool) ? [] : holderOf(scope, tool).result,
      ),
      ...(when ? [testOf(when, scope.call)] : []),
    ];
    if (tests.length > 0) return { if: tests.join(" && "), then: done };
    return sole && more.length === 0 ? sole : { steps: done };
  }

  /**
   * Each round reads the previous round's result. It reuses the first call's arguments, and
   * increments any page number or offset.
   */
  function loopOf(
    step: MacroStep,
    id: string,
    scope: Scope,
    before: WorkflowStep[],
    then: WorkflowStep[],
  ) {
    const given = argumentsOf(
      step,
      { ...scope, call: { ...scope.call, result: `(${id} || ${scope.call.result})` } },
      "",
    );
    for (const [name, one] of Object.entries(step.with))
      if (one.from === "call" && one.plus)
        given.set(name, `${at(scope.call, one.path)} + ${literal(one.plus)} * (index + \`1\`)`);
    const rounds: WorkflowStep = {
      repeat: MAX_ROUNDS,
      until: `!(${testOf(step.when, { ...scope.call, result: id })})`,
      steps: [...before, ...callOf(id, step.tool, given, isRead), ...then],
    };
    return { if: testOf(step.when, scope.call), then: [rounds] };
  }

  const call = { result: FIRST, arguments: "inputs.arguments" };
  return stepsOf(routine, { call, earlier: new Map() });
}

/** Whether an argument changes from one round of a loop to the next. */
const changes = (binding: Binding) =>
  binding.from === "call" && (binding.plus !== undefined || !binding.path.startsWith("arguments"));

const sideBySide = (steps: WorkflowStep[]) => (steps.length > 1 ? [{ parallel: steps }] : steps);

/** Builds the workflow steps for one call, from an expression for each argument. */
export function callOf(
  id: string,
  tool: string,
  given: ReadonlyMap<string, string>,
  isRead: IsRead,
): WorkflowStep[] {
  const filled = [...given].map(([name, expression]) => [
    name,
    /^`[^`]*`$/.test(expression) ? JSON.parse(expression.slice(1, -1)) : slot(expression),
  ]);
  const call = { id, call: tool, with: Object.fromEntries(filled) };
  const approval = `A macro would call ${tool} with ${slot(objectOf(given))}. Go ahead?`;
  return isRead(tool) ? [call] : [{ approval }, call];
}

const objectOf = (given: ReadonlyMap<string, string>) =>
  given.size === 0
    ? "`{}`"
    : `{ ${[...given].map(([name, expression]) => `${fieldOf(name)}: ${expression}`).join(", ")} }`;

const earlierIn = ({ each, with: given }: MacroStep) => [
  ...new Set([
    ...(each?.earlier === undefined ? [] : [each.earlier]),
    ...Object.values(given).flatMap((one) => (one.from === "earlier" ? one.tool : [])),
  ]),
];

function holderOf({ call, earlier }: Scope, tool: string | undefined): Holder {
  if (tool === undefined) return call;
  const given = `inputs.earlier.${fieldOf(tool)}`;
  return earlier.get(tool) ?? { result: given, arguments: `${given}.arguments` };
}

/** Turns a path within a call into an expression. */
const at = ({ result, arguments: given }: Holder, path: string) =>
  path.startsWith("arguments")
    ? path.replace("arguments", () => given)
    : path.replace(/json|text/, (field) => `${result}.${field}`);

function argumentsOf(step: MacroStep, scope: Scope, item: string) {
  function expressionOf(binding: Binding): string {
    if (binding.from === "constant") return literal(binding.value);
    const { path, type } = binding;
    const value =
      binding.from === "item"
        ? `${item}${path === "@" ? "" : `.${path}`}`
        : at(holderOf(scope, binding.from === "earlier" ? binding.tool : undefined), path);
    // A value that is blank or has the wrong type evaluates to null, which ends the macro.
    const isWord = ` && !contains(@, ' ') && !contains(@, ${literal("\n")}) && !contains(${literal(NOTHING)}, @)`;
    const isText = "type(@) == 'string' && @";
    const test =
      {
        word: isText + isWord,
        string: isText,
        array: "type(@) == 'array' && @ && !contains(@, '')",
      }[type as string] ?? `type(@) == '${type}'`;
    return `([${value}][?${test}]${binding.asText ? ".to_string(@)" : ""} | [0])`;
  }
  return new Map(Object.entries(step.with).map(([name, one]) => [name, expressionOf(one)]));
}

const comparison = (path: string, { is, value }: Extract<Pick, { value: unknown }>) =>
  `${path} ${is === "equal" ? "==" : "!="} ${literal(value)}`;

function filterOf(only: Pick | undefined): string {
  if (!only || only.is === "first") return only ? " | [:1]" : "";
  if ("value" in only) return ` | [?${comparison(only.path, only)}]`;
  const named = (words: "said" | "lately") => `[?${namedExpression(words, only.path)}]`;
  return only.is === "named"
    ? ` | ${named("lately")}`
    : ` | (@ && (${named("lately")} || [@][?!(${named("said")})][]))`;
}

function testOf(when: Condition | undefined, call: Holder): string {
  if (!when) return "`false`";
  if ("value" in when) return comparison(at(call, when.path), when);
  if (when.is === "below") return `${at(call, when.path)} < ${at(call, when.limit)}`;
  return when.is === "present" ? at(call, when.path) : `!(${at(call, when.path)})`;
}
