import { buildTextSchema, check } from "@keelson/core-contracts";
import { z } from "zod";
import { Duration } from "./duration.js";

/** The guards that a step or a whole workflow may have. `verify` is the innermost, and `cleanUp` the outermost. */
export interface Guards {
  /** An expression that must be true of `result`. Its `steps` run first, to look at the world. */
  verify?: string | { steps: WorkflowStep[]; that: string };
  /** The time limit for one attempt, including any waiting. */
  timeout?: Duration;
  /** How many more times to try the step unchanged. The wait doubles each time. */
  retry?: number | { times: number; wait?: Duration };
  /** How many times to try again after a repair, which `steps` make, or else a model. */
  repair?: number | { times: number; steps?: WorkflowStep[] };
  /** Steps that run instead if the step still fails. They can read `error`. */
  recover?: WorkflowStep[];
  /** Steps that run afterwards, however the step ended, if any call or prompt in it began. */
  cleanUp?: WorkflowStep[];
}

/**
 * A step has exactly one action: `call`, `prompt`, `approval`, `sleep`, `parallel`, `race`, `forEach`,
 * `repeat`, `if`, or only `steps`.
 */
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
type Action = keyof typeof ACTIONS;
const NAMES = Object.keys(ACTIONS) as Action[];

export const getAction = (step: WorkflowStep) =>
  NAMES.find((name) => step[name] !== undefined) ?? "steps";

export const Identifier = z
  .string()
  .regex(/^[A-Za-z]\w{0,63}$/, "must be letters, digits and _, and start with a letter");
const Expression = buildTextSchema(10_000);
const Times = z.int().min(0).max(100);
export const Steps: z.ZodType<WorkflowStep[]> = z.lazy(() => z.array(StepSchema).min(1));
const Branches = z.lazy(() => z.array(StepSchema).min(1).max(MAX_AT_ONCE));

/** Unlike a union, this reports a mistake against the form that the author meant. */
const buildShortOrLongSchema = <Short extends z.ZodType, Long extends z.ZodType>(
  short: Short,
  long: Long,
) =>
  z.unknown().transform((given, context): z.output<Short> | z.output<Long> => {
    const result = check(typeof given === "object" ? long : short, given);
    if (result.ok) return result.value;
    context.addIssue({ code: "custom", path: [...result.path], message: result.problem });
    return z.NEVER;
  });

export const guardSchemas = {
  verify: buildShortOrLongSchema(
    Expression,
    z.strictObject({ steps: Steps, that: Expression }),
  ).optional(),
  timeout: Duration.optional(),
  retry: buildShortOrLongSchema(
    Times,
    z.strictObject({ times: Times, wait: Duration.optional() }),
  ).optional(),
  repair: buildShortOrLongSchema(
    Times.max(10),
    z.strictObject({ times: Times.max(10), steps: Steps.optional() }),
  ).optional(),
  recover: z.lazy(() => z.array(StepSchema)).optional(),
  cleanUp: Steps.optional(),
};

const StepSchema: z.ZodType<WorkflowStep> = z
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
    forEach: buildShortOrLongSchema(Expression, z.array(z.json()).max(MAX_ITEMS)).optional(),
    as: Identifier.optional(),
    concurrency: z.int().min(1).max(MAX_AT_ONCE).optional(),
    repeat: z.int().min(1).max(MAX_ITEMS).optional(),
    until: Expression.optional(),
    if: Expression.optional(),
    then: Steps.optional(),
    else: Steps.optional(),
    ...guardSchemas,
  })
  .superRefine((step, context) => {
    const refuse = (message: string, ...path: string[]) =>
      context.addIssue({ code: "custom", message, path });
    const action = getAction(step);
    if (step[action] === undefined) return refuse(`needs one of ${NAMES.join(", ")}`);
    const [needed, optional] = ACTIONS[action];
    const own: string[] = ["id", action, ...needed, ...optional, ...Object.keys(guardSchemas)];
    const [stray] =
      Object.entries(step).find(([name, value]) => value !== undefined && !own.includes(name)) ??
      [];
    if (stray) return refuse(`does not go with ${action}. Give it a step of its own`, stray);
    for (const name of needed) if (!step[name]) refuse(`is required with ${action}`, name);
  });

export const getGuardTimes = (guard: Guards["retry" | "repair"]) =>
  typeof guard === "object" ? guard.times : (guard ?? 0);

/** The lists of steps that an action can have, and those that its guards can, in the order in which they run. */
export const ACTION_LISTS = ["steps", "parallel", "race", "then", "else"] as const;
export const GUARD_LISTS = ["verify", "repair", "recover", "cleanUp"] as const;
export const STEP_LISTS = [...ACTION_LISTS, ...GUARD_LISTS];
export type StepList = (typeof STEP_LISTS)[number];

export function getStepList(step: WorkflowStep, list: StepList): readonly WorkflowStep[] {
  const field = step[list];
  return typeof field !== "object" ? [] : Array.isArray(field) ? field : (field.steps ?? []);
}

/** The path of the workflow itself. Paths such as `w.2.then.1` are in stored step keys, so they must not change. */
export const ROOT = "w";
export const toChildPath = (path: string, list: string, at: number) =>
  `${path}.${list === "steps" ? "" : `${list}.`}${at + 1}`;

/** Lists a step and every step inside it, each with its path. */
export const listAllSteps = (step: WorkflowStep, path = ROOT): [string, WorkflowStep][] => [
  [path, step],
  ...STEP_LISTS.flatMap((name) =>
    getStepList(step, name).flatMap((one, at) => listAllSteps(one, toChildPath(path, name, at))),
  ),
];

/** Names a step in reports and errors, such as `step 2 (send)`. */
export function toStepLabel(step: WorkflowStep, path: string): string {
  if (path === ROOT) return "the workflow";
  const what = step.call ?? getAction(step);
  return step.id ? `${step.id} (${what})` : `step ${path.slice(ROOT.length + 1)} (${what})`;
}

/** Lists the tools without which the step could never complete. */
export const listRequiredTools = ({
  call,
  steps = [],
  parallel = [],
  recover,
}: WorkflowStep): string[] =>
  recover ? [] : [...(call ? [call] : []), ...[...steps, ...parallel].flatMap(listRequiredTools)];
