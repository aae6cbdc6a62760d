import type { Held, Hold } from "@keelson/checkpoint";
import type { ToolCall } from "@keelson/core-contracts";
import { deriveId } from "@keelson/core-contracts";
import type { Drive } from "./drive.js";
import { openStepConversation } from "./drive.js";
import { Failed } from "./endings.js";
import type { Frame } from "./frame.js";
import { answerTo } from "./holds.js";
import { Answer, ApprovalStep, ReleaseStep, SettleStep } from "./step-kinds.js";
import { takeStep } from "./take-step.js";

/* The steps whose result is a person's answer. */

const answerIn = (hold: Hold | undefined) => Answer.catch("expired").parse(hold?.status);

export const whyNot = (answer: Answer) =>
  answer === "declined" ? "A person declined it." : "Nobody answered within seven days.";

const asking = (drive: Drive, frame: Frame, key: string, held: Held) => ({
  key,
  idempotent: true,
  async perform() {
    const id = deriveId("apr", drive.run.id, key);
    const hold = await openStepConversation(drive, frame, key).ask(id, held);
    return { result: { answer: answerIn(await answerTo(drive, frame, key, hold)) } };
  },
});

export async function askApproval(
  drive: Drive,
  frame: Frame,
  key: string,
  label: string,
  question: string,
) {
  const held = { kind: "question", workflow: drive.state.workflow.name, text: question } as const;
  const { result } = await takeStep(drive, frame, {
    ...asking(drive, frame, key, held),
    kind: ApprovalStep,
    proposal: { question },
  });
  if (result.answer !== "approved")
    throw new Failed(label, whyNot(result.answer), { isFinal: true });

  // From here on it cannot be taken back, and declining it must say so.
  await drive.deps.checkpoint.holds.markUsed(deriveId("apr", drive.run.id, key));
  return { approved: true };
}

export async function askOutcome(
  drive: Drive,
  frame: Frame,
  key: string,
  call: ToolCall,
  detail?: string,
) {
  const held = { kind: "outcome", tool: call.name, arguments: call.arguments, detail } as const;
  return (
    await takeStep(drive, frame, {
      ...asking(drive, frame, key, held),
      kind: SettleStep,
      proposal: {},
    })
  ).result.answer;
}

/** The text of a result that the checkpoint put behind a handle. One that was only too long is there at once. */
export async function released(
  drive: Drive,
  frame: Frame,
  key: string,
  label: string,
  handle: string,
) {
  const { result } = await takeStep(drive, frame, {
    key,
    kind: ReleaseStep,
    proposal: { handle },
    idempotent: true,
    async perform() {
      const found = await drive.deps.checkpoint.holds.find(handle);
      const hold = found && (await answerTo(drive, frame, key, found));
      const text =
        hold?.status === "approved" && hold.held.kind === "result" ? hold.held.text : undefined;
      return { result: { answer: answerIn(hold), text } };
    },
  });
  if (result.text !== undefined) return result.text;
  throw new Failed(label, `It ran, but its result was not released. ${whyNot(result.answer)}`, {
    isFinal: true,
  });
}
