import type { Conversation } from "@keelson/checkpoint";
import type { Origin } from "@keelson/core-contracts";
import { isTrustedOrigin } from "@keelson/core-contracts";
import type { RunPosition } from "@keelson/safety";
import type { Values } from "./definition/expression.js";
import { everyStep } from "./definition/step.js";
import { literalsIn } from "./definition/template.js";
import type { Workflow } from "./definition/workflow.js";

/**
 * Puts a workflow before the checkpoint, in place of a user's message: what its author says that it is for, each
 * value that they wrote into a call, and its inputs. A model's plan vouches for nothing.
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
    await conversation.hear("user", listLiterals(workflow).join("\n"), {
      ...options,
      origin,
      key: `definition of ${run}`,
    });
  // Each input by itself, so that a tag in one cannot reach into the next.
  for (const [at, input] of Object.values(inputs).entries())
    await conversation.hear("user", listLeaves(input).join("\n"), {
      ...options,
      key: `input ${at} of ${run}`,
    });
}

function listLiterals(workflow: Workflow): string[] {
  const values = everyStep(workflow).map(([, { call, with: given, forEach }]) =>
    [call && given, typeof forEach === "object" && forEach].filter(Boolean),
  );
  const defaults = Object.values(workflow.inputs ?? {}).map((input) => input?.default);
  return literalsIn([workflow.name.replace(/[-_]/g, " "), workflow.description, values, defaults]);
}

const listLeaves = (value: unknown): string[] =>
  typeof value === "object" ? Object.values(value ?? {}).flatMap(listLeaves) : [`${value}`];
