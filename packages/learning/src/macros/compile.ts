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

/** A routine, with the macros that its calls set off in turn. */
export interface Nested extends Routine {
  readonly name: string;
  readonly children: readonly Nested[];
}

/** The id of the step whose result sets a macro off. */
export const FIRST = "first";
const MAX_ROUNDS = 20;
/** How tools say in one word that they have found nothing. */
const NOTHING = ["null", "None", "undefined", "[]", "{}"];

/** How the steps under a call name it. Its arguments are the expressions that it was given. */
interface Holder {
  readonly result: string;
  readonly arguments: string;
}

interface Scope {
  readonly call: Holder;
  readonly earlier: ReadonlyMap<string, Holder>;
}

const slot = (expression: string) => `\${{ ${expression} }}`;
const literal = (value: unknown) => `\`${JSON.stringify(value).replaceAll("`", "\\`")}\``;

/** The steps that follow the first call, with every child inlined. An approval stands before each call that is no read. */
export function compile(routine: Nested, isRead: IsRead): WorkflowStep[] {
  let count = 0;

  function stepsOf({ after, steps, children }: Nested, scope: Scope): WorkflowStep[] {
    const some = (areReads: boolean, own: Scope) =>
      steps
        .filter((step) => !isLoop(after, step) && isRead(step.tool) === areReads)
        .map((step) => stepOf(step, after, children, own));
    const inner = (own: Scope) => [...sideBySide(some(true, own)), ...some(false, own)];
    const loop = steps.find((step) => isLoop(after, step));
    return [...inner(scope), ...(loop ? [loopOf(loop, scope, inner)] : [])];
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

  function loopOf(step: MacroStep, scope: Scope, inner: (scope: Scope) => WorkflowStep[]) {
    const id = `call${++count}`;
    // Each round goes on from the one before. Its arguments are the first call's, counted on where they count.
    const counted = (rounds: string) =>
      Object.entries(step.with).flatMap(([name, binding]) =>
        binding.from === "call" && binding.plus
          ? [
              [
                name,
                `${at(scope.call, binding.path)} + ${literal(binding.plus)} * ${rounds}`,
              ] as const,
            ]
          : [],
      );
    const before = { result: `(${id} || ${scope.call.result})`, arguments: scope.call.arguments };
    const given = new Map([
      ...argumentsOf(step, { ...scope, call: before }, ""),
      ...counted("(index + `1`)"),
    ]);
    const own = { result: id, arguments: scope.call.arguments };
    const isPolling = Object.values(step.with).every(
      (one) => one.from !== "call" || (one.path.startsWith("arguments") && !one.plus),
    );
    const rounds: WorkflowStep = {
      repeat: MAX_ROUNDS,
      until: `!(${testOf(step.when, own)})`,
      steps: [
        ...(isPolling ? [{ sleep: "1s" as const }] : []),
        ...callOf(id, step.tool, given, isRead),
        ...inner({ ...scope, call: own }),
      ],
    };
    return { if: testOf(step.when, scope.call), then: [rounds] };
  }

  const call = { result: FIRST, arguments: "inputs.arguments" };
  return stepsOf(routine, { call, earlier: new Map() });
}

const sideBySide = (steps: WorkflowStep[]) => (steps.length > 1 ? [{ parallel: steps }] : steps);

/** A call from its arguments' expressions. */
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

/** A path within a call, as an expression. */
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
    // A value that is blank or of another type becomes none, which ends the macro.
    const isWord = ` && !contains(@, ' ') && !contains(@, ${literal("\n")}) && !contains(${literal(NOTHING)}, @)`;
    const isText = "type(@) == 'string' && @";
    const test =
      { word: isText + isWord, string: isText }[type as string] ?? `type(@) == '${type}'`;
    return `([${value}][?${test}] | [0])`;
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
  return when.is === "present" ? at(call, when.path) : `!(${at(call, when.path)})`;
}
