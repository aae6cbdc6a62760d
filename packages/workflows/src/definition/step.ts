import { buildTextSchema, check } from "@keelson/core-contracts";
import { z } from "zod";
import { Duration } from "./duration.js";

/** What any step, and a whole workflow, may have around what it does. They apply in this order, from the inside. */
export interface Guards {
  /** An expression over `result`, which may first take steps to look at the world. */
  verify?: string | { steps: WorkflowStep[]; that: string };
  /** For one attempt, waiting included. */
  timeout?: Duration;
  /** How many more times to try the same. The wait doubles each time. */
  retry?: number | { times: number; wait?: Duration };
  /** How many times to try again after a change, which is these steps or else a model's. */
  repair?: number | { times: number; steps?: WorkflowStep[] };
  /** In its place, if it still fails. They can read `error`. */
  recover?: WorkflowStep[];
  /** Afterwards, however it ended, if any of it was begun. */
  cleanUp?: WorkflowStep[];
}

/** It has exactly one action: `call`, `prompt`, `approval`, `sleep`, `parallel`, `race`, `forEach`, `repeat`, `if`, or only `steps`. */
export interface WorkflowStep extends Guards {
  /** The name by which later steps read its result. */
  id?: string;
  call?: string;
  prompt?: string;
  with?: Record<string, unknown>;
  approval?: string;
  sleep?: Duration;
  steps?: WorkflowStep[];
  parallel?: WorkflowStep[];
  race?: WorkflowStep[];
  forEach?: string | unknown[];
  as?: string;
  concurrency?: number;
  repeat?: number;
  until?: string;
  if?: string;
  then?: WorkflowStep[];
  else?: WorkflowStep[];
}

export const MAX_ITEMS = 10_000;
const MAX_AT_ONCE = 32;

/** Each action, with the fields that it needs, and those that it may have. */
const ACTIONS = {
  call: [[], ["with"]],
  prompt: [[], ["with"]],
  approval: [[], []],
  sleep: [[], []],
  parallel: [[], []],
  race: [[], []],
  forEach: [["steps"], ["as", "concurrency"]],
  repeat: [["steps"], ["until"]],
  if: [["then"], ["else"]],
  steps: [[], []],
} as const;
export type Action = keyof typeof ACTIONS;
const NAMES = Object.keys(ACTIONS) as Action[];

export const actionOf = (step: WorkflowStep) =>
  NAMES.find((name) => step[name] !== undefined) ?? "steps";

export const Identifier = z
  .string()
  .regex(/^[A-Za-z]\w{0,63}$/, "must be letters, digits and _, and start with a letter");
const Expression = buildTextSchema(10_000);
const Times = z.int().min(0).max(100);
export const Steps: z.ZodType<WorkflowStep[]> = z.lazy(() => z.array(Step).min(1));
const Branches = z.lazy(() => z.array(Step).min(1).max(MAX_AT_ONCE));

/** Unlike a union, it reports the mistake in the form that was meant. */
const shortOr = <Short extends z.ZodType, Long extends z.ZodType>(short: Short, long: Long) =>
  z.unknown().transform((given, context): z.output<Short> | z.output<Long> => {
    const result = check(typeof given === "object" ? long : short, given);
    if (result.ok) return result.value;
    context.addIssue({ code: "custom", path: [...result.path], message: result.problem });
    return z.NEVER;
  });

export const guards = {
  verify: shortOr(Expression, z.strictObject({ steps: Steps, that: Expression })).optional(),
  timeout: Duration.optional(),
  retry: shortOr(Times, z.strictObject({ times: Times, wait: Duration.optional() })).optional(),
  repair: shortOr(
    Times.max(10),
    z.strictObject({ times: Times.max(10), steps: Steps.optional() }),
  ).optional(),
  recover: z.lazy(() => z.array(Step)).optional(),
  cleanUp: Steps.optional(),
};

const Step: z.ZodType<WorkflowStep> = z
  .strictObject({
    id: Identifier.optional(),
    call: z
      .string()
      .regex(/^[\w-]{1,64}$/, "must be a tool's name")
      .optional(),
    prompt: buildTextSchema(100_000).optional(),
    with: z.record(z.string(), z.json()).optional(),
    approval: buildTextSchema(10_000).optional(),
    sleep: Duration.optional(),
    steps: Steps.optional(),
    parallel: Branches.optional(),
    race: Branches.optional(),
    forEach: shortOr(Expression, z.array(z.json()).max(MAX_ITEMS)).optional(),
    as: Identifier.optional(),
    concurrency: z.int().min(1).max(MAX_AT_ONCE).optional(),
    repeat: z.int().min(1).max(MAX_ITEMS).optional(),
    until: Expression.optional(),
    if: Expression.optional(),
    then: Steps.optional(),
    else: Steps.optional(),
    ...guards,
  })
  .superRefine((step, context) => {
    const refuse = (message: string, ...path: string[]) =>
      context.addIssue({ code: "custom", message, path });
    const action = actionOf(step);
    if (step[action] === undefined) return refuse(`needs one of ${NAMES.join(", ")}`);
    const [needed, optional] = ACTIONS[action];
    const own: string[] = ["id", action, ...needed, ...optional, ...Object.keys(guards)];
    const [stray] =
      Object.entries(step).find(([name, value]) => value !== undefined && !own.includes(name)) ??
      [];
    if (stray) return refuse(`does not go with ${action}. Give it a step of its own`, stray);
    for (const name of needed) if (!step[name]) refuse(`is required with ${action}`, name);
  });

export const timesOf = (guard: Guards["retry" | "repair"]) =>
  typeof guard === "object" ? guard.times : (guard ?? 0);
export const stepsOf = (guard: Guards["verify" | "repair"]) =>
  typeof guard === "object" ? guard.steps : undefined;

/** Every list of steps inside one, in the order in which they can run. */
export function listsIn(step: WorkflowStep): [name: string, steps: WorkflowStep[]][] {
  const own = (["steps", "parallel", "race", "then", "else"] as const).map(
    (name) => [name, step[name]] as const,
  );
  const around = [
    ["verify", stepsOf(step.verify)],
    ["repair", stepsOf(step.repair)],
    ["recover", step.recover],
    ["cleanUp", step.cleanUp],
  ] as const;
  return [...own, ...around].flatMap(([name, steps]) => (steps ? [[name, steps]] : []));
}

/** A step's place in its workflow. That of the workflow itself is `ROOT`. */
export const ROOT = "w";
export const pathTo = (path: string, list: string, at: number) =>
  `${path}.${list === "steps" ? "" : `${list}.`}${at + 1}`;

/** A step and all those inside it, by place. */
export const everyStep = (step: WorkflowStep, path = ROOT): [string, WorkflowStep][] => [
  [path, step],
  ...listsIn(step).flatMap(([name, steps]) =>
    steps.flatMap((one, at) => everyStep(one, pathTo(path, name, at))),
  ),
];

/** How a step is called in an account. */
export function labelOf(step: WorkflowStep, path: string): string {
  if (path === ROOT) return "the workflow";
  const what = step.call ?? actionOf(step);
  return step.id ? `${step.id} (${what})` : `step ${path.slice(ROOT.length + 1)} (${what})`;
}

/** The tools without which it could never complete. */
export const toolsNeededBy = ({
  call,
  steps = [],
  parallel = [],
  recover,
}: WorkflowStep): string[] =>
  recover ? [] : [...(call ? [call] : []), ...[...steps, ...parallel].flatMap(toolsNeededBy)];
