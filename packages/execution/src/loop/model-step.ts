import type { ToolDescription } from "@keelson/core-contracts";
import { payloadOf } from "@keelson/event-store";
import type { ChatMessage } from "@keelson/inference";
import { AssistantMessage } from "@keelson/memory/internal";
import { completeWithin } from "../budgets/complete-within.js";
import { erased, type StepRunner } from "../steps/step-runner.js";
import type { AgentDeps, Place, Session } from "./deps.js";
import { ModelStep } from "./step-kinds.js";

export async function askModel(
  deps: AgentDeps,
  runner: StepRunner,
  session: Session,
  place: Place,
  messages: readonly ChatMessage[],
  tools: readonly ToolDescription[],
) {
  const { journal, database } = deps;
  const { run, caller, model, signal } = session;

  const { result, event } = await runner.step(run, {
    ...place,
    kind: ModelStep,
    proposal: { model: model.name, tools: tools.map(({ name }) => name) },
    idempotent: true,
    async perform(record) {
      const request = {
        messages: [...messages],
        tools,
        signal,
        sensitivity: place.labels.sensitivity,
        order: await deps.promoted?.order(run, "models"),
      };
      const began = deps.now();
      const { text, calls, cutOff, usage, plan, route } = await completeWithin(
        deps,
        { caller, run: run.id },
        model,
        request,
      );
      const ms = Math.max(Math.round(deps.now() - began), 0);
      const message = await record(AssistantMessage, {
        text,
        calls: [...calls],
        recallable: false,
      });
      return { result: { messageId: message.id, cutOff, usage, plan, route, ms } };
    },
  });

  const found = await journal.find(database, caller.grant, [result.messageId]);
  const message = payloadOf(AssistantMessage, found.get(result.messageId));
  if (!message) throw erased(run.id);
  return { text: message.text, calls: message.calls ?? [], cutOff: result.cutOff, event };
}
