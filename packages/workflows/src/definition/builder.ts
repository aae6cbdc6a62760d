import type { Duration } from "./duration.js";
import type { Guards, WorkflowStep } from "./step.js";

type Options = Guards & { id?: string };
type Arguments = Record<string, unknown>;

/** Builds steps in code. Each method returns the same plain data that a YAML definition has. */
export const step = {
  call: (tool: string, args: Arguments = {}, options?: Options): WorkflowStep => ({
    ...options,
    call: tool,
    with: args,
  }),
  prompt: (prompt: string, data?: Arguments, options?: Options): WorkflowStep => ({
    ...options,
    prompt,
    with: data,
  }),
  approval: (question: string, options?: Options): WorkflowStep => ({
    ...options,
    approval: question,
  }),
  sleep: (duration: Duration): WorkflowStep => ({ sleep: duration }),
  sequence: (steps: WorkflowStep[], options?: Options): WorkflowStep => ({ ...options, steps }),
  parallel: (steps: WorkflowStep[], options?: Options): WorkflowStep => ({
    ...options,
    parallel: steps,
  }),
  race: (steps: WorkflowStep[], options?: Options): WorkflowStep => ({ ...options, race: steps }),
  forEach: (
    items: string | unknown[],
    steps: WorkflowStep[],
    options?: Options & Pick<WorkflowStep, "as" | "concurrency">,
  ): WorkflowStep => ({ ...options, forEach: items, steps }),
  repeat: (
    atMost: number,
    steps: WorkflowStep[],
    options?: Options & Pick<WorkflowStep, "until">,
  ): WorkflowStep => ({ ...options, repeat: atMost, steps }),
  branch: (
    condition: string,
    then: WorkflowStep[],
    otherwise?: WorkflowStep[],
    options?: Options,
  ): WorkflowStep => ({ ...options, if: condition, then, else: otherwise }),
  /** Wraps an expression so that it can stand in an argument or a text. */
  ref: (expression: string) => `\${{ ${expression} }}`,
};
