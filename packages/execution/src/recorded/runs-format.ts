import { coreFault, type EventType, parse, stableId } from "@keelson/core-contracts";
import { draft, type EventDraft, eventIdOf } from "@keelson/event-store";
import { OpenAiCalls, OpenAiContent } from "@keelson/inference";
import {
  AssistantMessage,
  ChatRole,
  eventFormat,
  ForeignId,
  RuntimeMessage,
  UserMessage,
} from "@keelson/memory";
import { z } from "zod";
import { RunFinished, RunStarted, StepFinished, StepProposed } from "../events.js";
import { ToolStep } from "../loop/step-kinds.js";

const RecordedRun = z.object({
  id: ForeignId,
  messages: z
    .array(
      z.object({
        role: ChatRole,
        content: OpenAiContent,
        tool_calls: OpenAiCalls,
        tool_call_id: z.string().nullish(),
      }),
    )
    .min(1),
  success: z.boolean().nullish(),
});

/**
 * A recording becomes the same events as a live run, less the intents, verdicts and commits,
 * which Keelson never made. A call with no recorded result stays a proposal.
 */
export const runsFormat = eventFormat({
  description: "recorded runs (id, messages)",
  counted: "runs",
  recognises: (line) => "messages" in line,

  toEvents({ value, place }, { caller, project, sensitivity }) {
    const { id: ref, messages, success } = parse(RecordedRun, value, place);
    const id = stableId("run", project, ref);
    const shared = { project, sensitivity, stream: id, correlationId: id, actor: caller.entityId };
    const events: EventDraft[] = [];
    let last: string | undefined;

    function add<Schema extends z.ZodType>(
      type: EventType<Schema>,
      payload: z.input<Schema>,
      causeId = last,
    ) {
      const identity = `run ${ref} (event ${events.length + 1})`;
      events.push(draft(type, payload, { ...shared, origin: "external", identity, causeId }));
      last = eventIdOf(project, identity);
      return last;
    }

    add(RunStarted, { ref });
    const unanswered: { callId: string; key: string; eventId: string }[] = [];
    for (const [index, { role, content: text, tool_calls, tool_call_id }] of messages.entries()) {
      if (role === "assistant") {
        const calls = tool_calls.map((call, n) => ({
          ...call,
          id: call.id ?? `call_${index}_${n}`,
        }));
        const reply = add(AssistantMessage, { text, calls, recallable: false });
        for (const [n, proposal] of calls.entries()) {
          const key = `${index}.${n + 1}`;
          const eventId = add(StepProposed, { key, kind: ToolStep.kind, proposal }, reply);
          unanswered.push({ callId: proposal.id, key, eventId });
        }
      } else if (role === "tool") {
        const at = unanswered.findIndex(({ callId }) => callId === (tool_call_id || callId));
        const [call] = at === -1 ? [] : unanswered.splice(at, 1);
        if (!call) {
          const field = `messages[${index}].tool_call_id`;
          throw coreFault(
            "invalid_input",
            `${place}: ${field} must name an earlier, unanswered call.`,
          );
        }
        const result = { text, isError: false };
        add(
          StepFinished,
          { key: call.key, kind: ToolStep.kind, outcome: "done", result },
          call.eventId,
        );
      } else add(role === "user" ? UserMessage : RuntimeMessage, { text, recallable: false });
    }
    add(RunFinished, { status: "completed", reportedSuccess: success ?? undefined });
    return events;
  },
});
