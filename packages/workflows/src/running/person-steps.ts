import type { Held, Hold } from "@keelson/checkpoint";
import type { ToolCall } from "@keelson/core-contracts";
import { deriveId } from "@keelson/core-contracts";
import type { Frame } from "./frame.js";
import type { RunContext } from "./run-context.js";
import { openStepConversation } from "./run-context.js";
import { StepFailed } from "./step-errors.js";
import { ApprovalStep, PersonAnswer, ReleaseStep, SettleStep } from "./step-kinds.js";
import { recordStep } from "./take-step.js";
import { waitForAnswer } from "./wait-for-answer.js";

/* The steps whose result is a person's answer. */

const toHoldId = ({ run }: RunContext, key: string) => deriveId("apr", run.id, key);

const toAnswer = (hold: Hold | undefined) => PersonAnswer.catch("expired").parse(hold?.status);

export const explainNoApproval = (answer: PersonAnswer) =>
  answer === "declined" ? "A person declined it." : "Nobody answered within seven days.";

async function askPerson(context: RunContext, frame: Frame, key: string, held: Held) {
  const hold = await openStepConversation(context, frame, key).ask(toHoldId(context, key), held);
  return { answer: toAnswer(await waitForAnswer(context, frame, key, hold)) };
}

export async function askApproval(
  context: RunContext,
  frame: Frame,
  key: string,
  label: string,
  question: string,
) {
  const held = { kind: "question", workflow: context.state.workflow.name, text: question } as const;
  const ask = () => askPerson(context, frame, key, held);
  const result = await recordStep(context, frame, key, ApprovalStep, { question }, ask);
  if (result.answer !== "approved")
    throw new StepFailed(label, explainNoApproval(result.answer), { isFinal: true });

  // The approval cannot be taken back after this, and a later decline must say so.
  await context.deps.checkpoint.holds.markUsed(toHoldId(context, key));
  return { approved: true };
}

export async function askOutcome(
  context: RunContext,
  frame: Frame,
  key: string,
  call: ToolCall,
  detail?: string,
) {
  const held = { kind: "outcome", tool: call.name, arguments: call.arguments, detail } as const;
  const ask = () => askPerson(context, frame, key, held);
  return (await recordStep(context, frame, key, SettleStep, {}, ask)).answer;
}

/** Waits for a person to release a withheld result, and returns its text. One that was only too long needs no wait. */
export async function waitForRelease(
  context: RunContext,
  frame: Frame,
  key: string,
  label: string,
  handle: string,
) {
  const result = await recordStep(context, frame, key, ReleaseStep, { handle }, async () => {
    const found = await context.deps.checkpoint.holds.find(handle);
    const hold = found && (await waitForAnswer(context, frame, key, found));
    const text =
      hold?.status === "approved" && hold.held.kind === "result" ? hold.held.text : undefined;
    return { answer: toAnswer(hold), text };
  });
  if (result.text !== undefined) return result.text;
  throw new StepFailed(
    label,
    `It ran, but its result was not released. ${explainNoApproval(result.answer)}`,
    {
      isFinal: true,
    },
  );
}
