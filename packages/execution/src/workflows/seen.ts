import { isTrusted, type Origin } from "@keelson/core-contracts/internal";
import type { Seen } from "@keelson/safety/internal";
import type { Values } from "./definition/expression.js";
import { everyStep } from "./definition/step.js";
import { literalsIn } from "./definition/template.js";
import type { Workflow } from "./definition/workflow.js";

/* What a workflow puts before the checkpoint, in place of a user's message. */

/** What its author says that it is for, and each value that they wrote into a call. A model's plan vouches for nothing. */
export function seenInDefinition(workflow: Workflow, origin: Origin): Seen[] {
  if (!isTrusted(origin)) return [];
  const values = everyStep(workflow).map(([, { call, with: given, forEach }]) =>
    [call && given, typeof forEach === "object" && forEach].filter(Boolean),
  );
  const defaults = Object.values(workflow.inputs ?? {}).map((input) => input?.default);
  const text = literalsIn([
    workflow.name.replace(/[-_]/g, " "),
    workflow.description,
    values,
    defaults,
  ]).join("\n");
  return [{ kind: "user", origin, text }];
}

export function seenInInputs(inputs: Values, origin: Origin): Seen[] {
  const leavesOf = (value: unknown): string[] =>
    typeof value === "object" ? Object.values(value ?? {}).flatMap(leavesOf) : [`${value}`];
  const text = leavesOf(inputs).join("\n");
  return text ? [{ kind: "user", origin, text }] : [];
}
