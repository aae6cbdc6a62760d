import type { EventType } from "@keelson/core-contracts";
import { isPermitted } from "@keelson/core-contracts";
import { deriveEventId, draft, type EventDraft } from "@keelson/event-store";
import {
  AssistantMessage,
  RunFinished,
  RunStarted,
  RuntimeMessage,
  StepFinished,
  StepProposed,
  ToolStep,
  toEnvelope,
  toRecordedIdentity,
  toRecordedRunId,
  UserMessage,
} from "@keelson/runs";
import type { z } from "zod";
import { defineEventFormat } from "../event-format.js";
import { parseRecordedRun } from "../read-recording.js";
import { listExportedChats } from "./telegram-desktop.js";

/**
 * Imports recorded runs. Each gets the events of a live run, less the intents, verdicts and commits,
 * which Keelson never made. A call with no recorded result stays a proposal.
 */
export const runsFormat = defineEventFormat({
  description: "recorded runs (id, messages)",
  counted: "runs",
  recognises: (line) => "messages" in line && !listExportedChats(line),

  toEvents(record, { caller, project, sensitivity }) {
    const { id: ref, moments, success, time } = parseRecordedRun(record);
    const id = toRecordedRunId(project, ref);
    const shared = { ...toEnvelope({ id, project, actor: caller.entityId }), sensitivity, time };
    const events: EventDraft[] = [];
    let last: string | undefined;

    function add<Schema extends z.ZodType>(
      type: EventType<Schema>,
      payload: z.input<Schema>,
      causeId = last,
    ) {
      const identity = toRecordedIdentity(ref, events.length + 1);
      events.push(draft(type, payload, { ...shared, origin: "external", identity, causeId }));
      last = deriveEventId(project, identity);
      return last;
    }

    let reply = add(RunStarted, { ref });
    const proposals = new Map<string, string>();
    const { kind } = ToolStep;
    for (const moment of moments) {
      if (moment.kind === "reply")
        reply = add(AssistantMessage, {
          text: moment.text,
          calls: moment.calls,
          recallable: false,
        });
      else if (moment.kind === "call")
        proposals.set(
          moment.key,
          add(StepProposed, { key: moment.key, kind, proposal: moment.call }, reply),
        );
      else if (moment.kind === "result") {
        const result = { text: moment.text, isError: false };
        add(
          StepFinished,
          { key: moment.key, kind, outcome: "done", result },
          proposals.get(moment.key),
        );
      } else
        add(moment.kind === "user" ? UserMessage : RuntimeMessage, {
          text: moment.text,
          recallable: false,
        });
    }
    const isVouchedFor = success === undefined ? undefined : isPermitted(caller, "runs:verify");
    add(RunFinished, { status: "completed", reportedSuccess: success, isVouchedFor });
    return events;
  },
});
