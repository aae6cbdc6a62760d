import type { Conversation } from "@keelson/checkpoint";
import type { Origin } from "@keelson/core-contracts";
import { isTrustedOrigin } from "@keelson/core-contracts";
import type { RunPosition } from "@keelson/safety";
import type { Values } from "./definition/expression.js";
import { listAllSteps } from "./definition/step.js";
import { listLiterals } from "./definition/template.js";
import type { Workflow } from "./definition/workflow.js";

/**
 * Shows the checkpoint a workflow in place of a user's message: its description, each value that its author
 * wrote into a call, and its inputs. A plan that a model wrote vouches for no value.
 */
export async function hearWorkflow(
  conversation: Conversation,
  { workflow, origin }: { workflow: Workflow; origin: Origin },
  inputs: Values,
  position?: RunPosition,
): Promise<void> {
  const { run } = conversation.context;
  const options = { ...position, isTyped: true };
  if (isTrustedOrigin(origin))
    await conversation.hear("user", listAuthorValues(workflow).join("\n"), {
      ...options,
      origin,
      key: `definition of ${run}`,
    });
  // Each input is a separate message, so that a tag opened in one cannot cover the next.
  for (const [at, input] of Object.values(inputs).entries())
    await conversation.hear("user", listLeaves(input).join("\n"), {
      ...options,
      key: `input ${at} of ${run}`,
    });
}

function listAuthorValues(workflow: Workflow): string[] {
  const values = listAllSteps(workflow).map(([, { call, with: given, forEach }]) =>
    [call && given, typeof forEach === "object" && forEach].filter(Boolean),
  );
  const defaults = Object.values(workflow.inputs ?? {}).map((input) => input?.default);
  return listLiterals([
    workflow.name.replace(/[-_]/g, " "),
    workflow.description,
    values,
    defaults,
  ]);
}

const listLeaves = (value: unknown): string[] =>
  typeof value === "object" ? Object.values(value ?? {}).flatMap(listLeaves) : [`${value}`];
