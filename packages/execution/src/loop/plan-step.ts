import { check } from "@keelson/core-contracts";
import { reason } from "@keelson/inference";
import type { RecallResult } from "@keelson/memory";
import { clipText } from "@keelson/memory";
import { createMeteredModel, PlanStep } from "@keelson/runs";
import { cleanForStorage, redactValue } from "@keelson/safety";
import { listAllSteps, Workflow } from "@keelson/workflows";
import { z } from "zod";
import { executionFault } from "../faults.js";
import type { AgentRun, StepPosition } from "./deps.js";
import { openRunConversation } from "./deps.js";

const INSTRUCTIONS = [
  "Propose one plan: the steps that carry out the objective with the tools in the context. Propose none if they cannot.",
  "A step has either call, a tool's name, or prompt, an instruction for a model, and in both cases with: the arguments, or the data.",
  "Give a step an id, and a later one can use its result as ${{ ID.text }}, or a field of it as ${{ ID.json.FIELD }}. These are JMESPath.",
  "To do something for each item of a list, give a step forEach, an expression, and steps, which can use ${{ item }}.",
  "verify is an expression that must be true of a step's result, such as contains(result.text, 'saved').",
  "End with a prompt step that tells the user the outcome, with the results that it needs in its with.",
].join(" ");

const REPAIRS = 2;

/** The subset of the workflow format that a small model can keep to. Nothing in it could outlast a cancellation. */
const Leaf = z.strictObject({
  id: z.string().optional(),
  call: z.string().optional(),
  prompt: z.string().optional(),
  with: z.record(z.string(), z.unknown()).optional(),
  verify: z.string().optional(),
});
const PlanProposal = z.object({
  steps: z
    .array(Leaf.extend({ forEach: z.string().optional(), steps: z.array(Leaf).optional() }))
    .max(100),
});

function toWorkflow({ steps }: z.infer<typeof PlanProposal>, task: string) {
  const repairable = (step: z.infer<typeof Leaf>) =>
    (step.call ?? step.prompt) ? { ...step, repair: REPAIRS } : step;
  const whole = steps.map((step) => ({ ...repairable(step), steps: step.steps?.map(repairable) }));
  return check(Workflow, { name: "plan", description: clipText(task, 2000), steps: whole });
}

/** Has the model write the whole task down as a workflow, before it has read anything that a tool returns. */
export async function planTask(
  agentRun: AgentRun,
  position: StepPosition,
  task: string,
  recalled: readonly RecallResult[],
) {
  const { deps, recorder, caller, signals } = agentRun;
  const tools = await openRunConversation(agentRun, position.labels).offer();
  const names = tools.map(({ name }) => name);
  const proposal = PlanProposal.superRefine((planned, context) => {
    const checked = toWorkflow(planned, task);
    if (!checked.ok)
      return context.addIssue({
        code: "custom",
        path: [...checked.path],
        message: checked.problem,
      });
    const stray = listAllSteps(checked.value).find(([, { call }]) => call && !names.includes(call));
    if (stray)
      context.addIssue({
        code: "custom",
        message: `calls ${stray[1].call}, which is none of the tools`,
      });
  });
  const context = [
    ...tools.map(({ name, description, inputSchema }) => ({
      text: JSON.stringify({ tool: name, description, inputSchema }),
      origin: "agent" as const,
    })),
    ...recalled.map(({ text, origin, sensitivity }) => ({ text, origin, sensitivity })),
  ];

  const { result, event } = await recorder.step({
    ...position,
    kind: PlanStep,
    proposal: { tools: names },
    idempotent: true,
    async perform() {
      const { model, spent } = createMeteredModel(deps, { caller, run: recorder.run });
      const reasoned = await reason(model, {
        function: { name: "planning", instructions: INSTRUCTIONS, proposal },
        objective: task,
        context,
        signal: signals.signal,
      });
      const [first] = reasoned.outcome === "proposed" ? reasoned.proposals : [];
      const plan = first && toWorkflow(first, (await cleanForStorage(task)).value || "A task.");
      if (plan?.ok)
        return {
          result: {
            ...spent,
            text: JSON.stringify((await redactValue(plan.value)).value),
            isError: false,
          },
        };
      const text =
        reasoned.outcome === "invalid"
          ? reasoned.problem
          : "It found no way to do this with the tools.";
      return { result: { ...spent, text, isError: true } };
    },
  });
  if (result.isError)
    throw executionFault(
      "plan_invalid",
      `The model gave no plan that can be run, so nothing was done. ${result.text}`,
    );
  return { workflow: JSON.parse(result.text) as Workflow, event };
}
