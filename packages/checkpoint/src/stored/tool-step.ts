import type { ToolCall, ToolResult } from "@keelson/core-contracts";
import type { Step, ToolStepResult } from "@keelson/runs";
import { redactCall, ToolStep, toRefusal, toStepResult } from "@keelson/runs";
import type { Labels } from "@keelson/safety";
import type { Conversation } from "../conversation.js";

/** A tool step's place in its run, and how to run its call. */
export interface ToolStepSetup {
  readonly key: string;
  readonly labels: Labels;
  /** Whether the call may be made again when a crash leaves its outcome unknown. */
  readonly idempotent: boolean;
  execute(): Promise<ToolResult>;
}

/** A call that Keelson makes itself, as a step for its recorder. It is judged, and if it may go ahead, run and admitted. */
export async function createToolStep(
  conversation: Conversation,
  call: ToolCall,
  { key, labels, idempotent, execute }: ToolStepSetup,
): Promise<Omit<Step<ToolCall, ToolStepResult>, "causeId">> {
  const position = { key, labels, isInStep: true };
  return {
    key,
    labels,
    idempotent,
    kind: ToolStep,
    proposal: await redactCall(call),
    async refuse() {
      const judgement = await conversation.judge(call, position);
      conversation.context.signal?.throwIfAborted();
      return judgement.proceeds ? undefined : { result: toRefusal(judgement) };
    },
    async perform() {
      const output = await conversation.perform(call, execute, position);
      return { result: toStepResult(output), labels: { origin: "external" } };
    },
  };
}
