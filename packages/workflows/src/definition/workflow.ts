import { buildTextSchema, nestsTooDeep, parse, parseYaml } from "@keelson/core-contracts";
import { z } from "zod";
import { RunBudget } from "../events.js";
import { findMistake } from "./find-mistake.js";
import { WorkflowInput } from "./inputs.js";
import { type Guards, guardSchemas, Identifier, Steps, type WorkflowStep } from "./step.js";

/** A workflow's definition, which is plain data. */
export type Workflow = Pick<Guards, keyof Guards> & {
  name: string;
  description?: string;
  inputs?: Record<string, WorkflowInput>;
  budget?: RunBudget;
  /** Of the runs that wait for a worker, the highest goes first. 0 by default. */
  priority?: number;
  steps: WorkflowStep[];
  /** A template for the run's result. By default, the last step's result. */
  result?: unknown;
};

const MAX_CHARACTERS = 1_000_000;

/** The schema of a workflow's or a schedule's name. */
export const WorkflowName = z
  .string()
  .regex(/^[A-Za-z\d][\w-]{0,63}$/, "must be up to 64 letters, digits, _ and -");
export const Priority = z.int().min(-100).max(100);

/** This is checked first, because an object from a program can contain itself. */
function isWithinSizeLimit(given: unknown): boolean {
  try {
    const json = JSON.stringify(given) ?? "";
    return json.length <= MAX_CHARACTERS && !nestsTooDeep(json);
  } catch {
    return false;
  }
}

/** The schema of a definition. It also checks each expression, and the names that it reads. */
export const Workflow: z.ZodType<Workflow> = z
  .unknown()
  .refine(isWithinSizeLimit, "must have at most a million characters, and not nest without end")
  .pipe(
    z.strictObject({
      name: WorkflowName,
      description: buildTextSchema(2000).optional(),
      inputs: z.record(Identifier, WorkflowInput).optional(),
      budget: RunBudget.optional(),
      priority: Priority.optional(),
      steps: Steps,
      result: z.json().optional(),
      ...guardSchemas,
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

/** Reads a definition from YAML or JSON. An error names the line of the mistake. */
export const parseWorkflow = (text: string, file = "workflow"): Workflow =>
  parseYaml(Workflow, text, file);
