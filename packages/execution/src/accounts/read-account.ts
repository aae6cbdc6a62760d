import { CallJudged, ResultAdmitted } from "@keelson/checkpoint";
import {
  type Caller,
  type EventType,
  isPermitted,
  isPersonSpeaking,
  isWithin,
} from "@keelson/core-contracts";
import { type JournalEvent, payloadOf } from "@keelson/event-store";
import { AssistantMessage, UserMessage } from "@keelson/memory";
import { explainVerdict } from "@keelson/safety";
import type { z } from "zod";
import { RunFinished, RunStarted, StepCommitted, StepFinished, StepProposed } from "../events.js";
import { executionFault } from "../faults.js";
import type { AgentDeps } from "../loop/deps.js";
import { ModelStep, RecallStep, ToolStep } from "../loop/step-kinds.js";
import type { StepKind } from "../steps/step.js";
import type { Account, CallAccount } from "./account.js";

/** Quarantined results are for people only: whoever started the run may itself be a model. */
export async function readAccount(
  { database, journal, memory }: AgentDeps,
  caller: Caller,
  id: string,
): Promise<Account> {
  // Read past the ceiling only to tell a run that is withheld from one that never ended.
  const scope = { ...caller.grant, sensitivity: "secret" } as const;
  const events: JournalEvent[] = [];
  let isWithheld = false;
  for await (const event of journal.readStream(database, scope, id)) {
    isWithheld ||= !isWithin(caller.grant.sensitivity, event.sensitivity);
    if (!isWithheld) events.push(event);
  }
  const [first] = events;
  if (first?.type !== RunStarted.type) {
    throw executionFault("run_not_found", `No run has the id ${id}. See: keelson runs list`);
  }

  const all = <Schema extends z.ZodType>(type: EventType<Schema>) =>
    events.flatMap((event) => payloadOf(type, event) ?? []);
  const resultsOf = <Result>({ kind, result }: StepKind<unknown, Result>) =>
    all(StepFinished).flatMap((step) => (step.kind === kind ? [result.parse(step.result)] : []));

  const [finished] = all(RunFinished);
  const withNoEnd = isWithheld
    ? "withheld"
    : first.payload === undefined
      ? "redacted"
      : "unfinished";
  const usages = resultsOf(ModelStep).flatMap(({ usage }) => usage ?? []);
  const mayReadWithheld = isPersonSpeaking(caller) && isPermitted(caller, "events:read");

  return {
    id,
    project: first.project,
    status: finished?.status ?? withNoEnd,
    error: finished?.error,
    model: payloadOf(RunStarted, first)?.model,
    task: all(UserMessage)[0]?.text,
    recalled: await memory.read(
      caller,
      resultsOf(RecallStep).flatMap(({ hits }) => hits),
    ),
    calls: callsIn(events).map(({ withheld, ...call }) =>
      mayReadWithheld ? { ...call, withheld } : call,
    ),
    answer: finished?.status === "completed" ? all(AssistantMessage).at(-1)?.text : undefined,
    usage: {
      inputTokens: usages.reduce((sum, usage) => sum + usage.inputTokens, 0),
      outputTokens: usages.reduce((sum, usage) => sum + usage.outputTokens, 0),
    },
    events: events.length,
  };
}

/** Follows each tool step by cause, since a model may give several calls the same id. */
function callsIn(events: readonly JournalEvent[]): CallAccount[] {
  const calls: CallAccount[] = [];
  const byEvent = new Map<string | null, CallAccount>();

  for (const event of events) {
    const proposed = payloadOf(StepProposed, event);
    if (proposed?.kind === ToolStep.kind) {
      const { name: tool, arguments: given } = ToolStep.proposal.parse(proposed.proposal);
      const call: CallAccount = { tool, arguments: given, outcome: "not_run" };
      calls.push(call);
      byEvent.set(event.id, call);
      continue;
    }

    const call = byEvent.get(event.causeId);
    if (!call) continue;
    if (event.type === StepCommitted.type) byEvent.set(event.id, call);
    Object.assign(call, addedBy(event));
  }
  return calls;
}

function addedBy(event: JournalEvent): Partial<CallAccount> {
  if (event.type === StepCommitted.type) return { outcome: "unknown" };

  const verdict = payloadOf(CallJudged, event)?.verdict;
  if (verdict) return { verdict, explanation: explainVerdict(verdict) };

  const admitted = payloadOf(ResultAdmitted, event);
  if (admitted) return { admission: admitted.admission, withheld: admitted.withheld };

  const finished = payloadOf(StepFinished, event);
  if (!finished) return {};
  const { text, isError } = ToolStep.result.parse(finished.result);
  return {
    result: text,
    outcome: finished.outcome === "done" && isError ? "failed" : finished.outcome,
  };
}
