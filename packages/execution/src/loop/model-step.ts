import type { ToolDescription } from "@keelson/core-contracts";
import type { ChatMessage, ChatReply } from "@keelson/inference";
import { AssistantMessage, completeWithinBudget, ModelStep, redactCall } from "@keelson/runs";
import { redactValue } from "@keelson/safety";
import type { AgentRun, StepPosition } from "./deps.js";

/** Asks the model for its next turn, as a step. */
export async function askModel(
  { deps, recorder, caller, model, signals, echoes }: AgentRun,
  position: StepPosition,
  messages: readonly ChatMessage[],
  tools: readonly ToolDescription[],
) {
  const { run } = recorder;
  let reply: Pick<ChatReply, "text" | "calls" | "cutOff"> = { text: "", calls: [], cutOff: false };

  const { event } = await recorder.step({
    ...position,
    kind: ModelStep,
    proposal: { model: model.name, tools: tools.map(({ name }) => name) },
    idempotent: true,
    async perform(record) {
      const order = await deps.promoted?.findRouteOrder(run, "models");
      const request = {
        messages: [...messages],
        tools,
        order,
        signal: signals.signal,
        sensitivity: position.labels.sensitivity,
      };
      const began = deps.now();
      const { text, calls, cutOff, usage, plan, route } = await completeWithinBudget(
        deps,
        { caller, run },
        model,
        request,
      );
      const ms = Math.max(Math.round(deps.now() - began), 0);

      reply = { text, calls, cutOff };
      const stored = {
        text: (await redactValue(echoes.remove(text))).value,
        calls: await Promise.all(calls.map(redactCall)),
      };
      const message = await record(AssistantMessage, { ...stored, recallable: false });
      return { result: { messageId: message.id, cutOff, usage, plan, route, ms } };
    },
  });
  return { ...reply, event };
}
