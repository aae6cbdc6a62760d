import type { Origin, ToolCall } from "@keelson/core-contracts";
import { weakestOrigin } from "@keelson/core-contracts";
import type { ToolStepResult } from "../step-kinds.js";
import { joinResultTexts, listResultTexts } from "../step-kinds.js";
import type { RunState, StepRecord } from "./run-state.js";
import { readToolStep } from "./run-state.js";
import type { ParsedOutput } from "./tool-output.js";
import { parseOutput } from "./tool-output.js";

/** What a call gave back. A call that was refused, or whose result was withheld from the model, is an error. */
export interface CallAnswer extends ParsedOutput {
  readonly isError: boolean;
}

/** A call in a run's turn, with its answer if it has one. */
export interface PastCall extends ToolCall {
  answer?: CallAnswer;
}

/** What the user said, or one reply of the model's with its calls. */
export type RunTurn =
  | { readonly kind: "user"; readonly text: string; readonly origin: Origin }
  | { readonly kind: "model"; readonly text: string; readonly calls: PastCall[] };

/** The tool by which Keelson's own loop loads a skill. Its calls are no part of the work. */
export const SKILL_TOOL_NAME = "keelson_skill";

/** Converts a journaled result to the form that macros and learning read. */
export const toCallAnswer = (result: ToolStepResult): CallAnswer => ({
  ...parseOutput(joinResultTexts(result), listResultTexts(result)),
  isError: result.isError || result.handle !== undefined,
});

/**
 * Lists a run's turns as its model saw them. Where no reply says which calls came together, as under a
 * hook, calls with no result between them form one turn.
 */
export function listTurns({ entries, started }: RunState): RunTurn[] {
  const turns: RunTurn[] = [];
  const calls = new Map<StepRecord, PastCall>();
  let [announced, isAnswered] = [0, false];
  // A workflow's definition and inputs are journaled as user messages, to vouch for their values. No model reads them.
  const isFromWorkflow = started?.workflow !== undefined;

  function startReply(text: string, callCount: number) {
    turns.push({ kind: "model", text, calls: [] });
    [announced, isAnswered] = [callCount, false];
  }

  for (const entry of entries) {
    const last = turns.at(-1);
    if (entry.kind === "message") {
      const { role, message, event } = entry;
      if (role === "assistant") startReply(message.text, message.calls?.length ?? 0);
      if (role !== "user" || isFromWorkflow) continue;
      const earlier = message.continues && last?.kind === "user" && turns.pop() ? last : undefined;
      const origin = weakestOrigin(event.origin, earlier?.origin ?? "user");
      turns.push({ kind: "user", text: (earlier?.text ?? "") + message.text, origin });
    } else if (entry.kind === "macro") {
      // The gateway journals a macro's turn after its calls, which then need no announcing.
      const isOpen = last?.kind === "model" && last.calls.some(({ answer }) => !answer);
      if (!isOpen) startReply("", entry.macro.calls);
    } else if (entry.kind === "proposal") {
      const call: PastCall | undefined = readToolStep(entry.step)?.call;
      if (!call) continue;
      if (last?.kind !== "model" || (announced <= 0 && isAnswered)) startReply("", announced);
      [announced, isAnswered] = [announced - 1, false];
      const reply = turns.at(-1);
      if (reply?.kind === "model" && call.name !== SKILL_TOOL_NAME) reply.calls.push(call);
      calls.set(entry.step, call);
    } else if (entry.kind === "result") {
      const [call, result] = [calls.get(entry.step), readToolStep(entry.step)?.result];
      if (!call || !result) continue;
      call.answer = toCallAnswer({ ...result, handle: entry.step.admitted?.handle });
      isAnswered = true;
    }
  }
  return turns;
}
