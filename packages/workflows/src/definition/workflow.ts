import { buildTextSchema, nestsTooDeep, parse, parseYaml } from "@keelson/core-contracts";
import { z } from "zod";
import { RunBudget } from "../events.js";
import { findMistake } from "./find-mistake.js";
import { Input } from "./inputs.js";
import { type Guards, guards, Identifier, Steps, type WorkflowStep } from "./step.js";

export type Workflow = Pick<Guards, keyof Guards> & {
  name: string;
  description?: string;
  inputs?: Record<string, Input>;
  budget?: RunBudget;
  /** Of the runs that wait for a worker, the highest goes first. 0 by default. */
  priority?: number;
  steps: WorkflowStep[];
  /** By default, that of its last step. */
  result?: unknown;
};

const MAX_CHARACTERS = 1_000_000;

export const WorkflowName = z
  .string()
  .regex(/^[A-Za-z\d][\w-]{0,63}$/, "must be up to 64 letters, digits, _ and -");
export const Priority = z.int().min(-100).max(100);

/** Asked first, since an object from a program can contain itself. */
function isOfSize(given: unknown): boolean {
  try {
    const json = JSON.stringify(given) ?? "";
    return json.length <= MAX_CHARACTERS && !nestsTooDeep(json);
  } catch {
    return false;
  }
}

export const Workflow: z.ZodType<Workflow> = z
  .unknown()
  .refine(isOfSize, "must have at most a million characters, and not nest without end")
  .pipe(
    z.strictObject({
      name: WorkflowName,
      description: buildTextSchema(2000).optional(),
      inputs: z.record(Identifier, Input).optional(),
      budget: RunBudget.optional(),
      priority: Priority.optional(),
      steps: Steps,
      result: z.json().optional(),
      ...guards,
    }),
  )
  .superRefine(
    (workflow, context) => {
      const mistake = findMistake(workflow);
      if (mistake) context.addIssue({ code: "custom", ...mistake });
    },
    { when: ({ issues }) => issues.length === 0 },
  );

/** Checks a workflow that is built in code. */
export const defineWorkflow = (workflow: Workflow): Workflow => parse(Workflow, workflow);

/** Reads YAML or JSON. A mistake is told with its line. */
export const parseWorkflow = (text: string, file = "workflow"): Workflow =>
  parseYaml(Workflow, text, file);
