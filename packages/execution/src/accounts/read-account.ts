import { CallJudged, ResultAdmitted } from "@keelson/checkpoint/internal";
import { type Caller, type EventType, isWithin } from "@keelson/core-contracts/internal";
import { type JournalEvent, payloadOf } from "@keelson/event-store";
import { AssistantMessage, UserMessage } from "@keelson/memory/internal";
import { explainVerdict } from "@keelson/safety";
import { z } from "zod";
import {
  MacroFollowed,
  ModelAnswered,
  OutcomeReported,
  RunCompacted,
  RunFinished,
  RunPredicted,
  RunStarted,
  SkillLoaded,
  StepCommitted,
  StepFinished,
  StepProposed,
} from "../events.js";
import type { AgentDeps } from "../loop/deps.js";
import { ModelStep, RecallStep } from "../loop/step-kinds.js";
import { haltOf } from "../signals/signals.js";
import type { StepKind } from "../steps/step.js";
import { ToolStep, wholeText } from "../steps/tool-records.js";
import { accountOf } from "../workflows/account.js";
import { projectionOf } from "../workflows/running/projection.js";
import { PlanStep, PromptStep, RepairStep, type Replied } from "../workflows/running/step-kinds.js";
import type { Account, CallAccount } from "./account.js";
import { noSuchRun } from "./no-such-run.js";

/** A workflow's result, where that is text or a step's. */
const Answer = z.union([z.string(), z.object({ text: z.string() }).transform(({ text }) => text)]);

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
  if (first?.type !== RunStarted.type) throw await noSuchRun(journal, database, caller, id);

  const all = <Schema extends z.ZodType>(type: EventType<Schema>) =>
    events.flatMap((event) => payloadOf(type, event) ?? []);
  const resultsOf = <Result>({ kind, result }: StepKind<unknown, Result>) =>
    all(StepFinished).flatMap((step) => (step.kind === kind ? [result.parse(step.result)] : []));

  const [finished] = all(RunFinished);
  const started = payloadOf(RunStarted, first);
  const state = projectionOf(events);
  const halt = state && (await haltOf(journal, database, { id, project: first.project }));
  const isWaiting = state?.suspended !== undefined;
  const stillOpen = started?.entrance
    ? "mediated"
    : halt === "paused"
      ? halt
      : isWaiting
        ? "waiting"
        : "unfinished";
  const withNoEnd = isWithheld ? "withheld" : started ? stillOpen : "redacted";
  const answers = [
    ...resultsOf(ModelStep),
    ...[PlanStep, PromptStep, RepairStep].flatMap((kind) => resultsOf<Replied>(kind)),
    ...all(ModelAnswered),
  ];
  const usages = answers.flatMap(({ usage }) => usage ?? []);
  const reports = all(OutcomeReported);
  const skills = new Set(all(SkillLoaded).map(({ name, skill }) => `${name}@${skill.version}`));
  const macros = all(MacroFollowed).map(({ name }) => name);
  const lastWords =
    finished?.status === "completed" || started?.entrance
      ? all(AssistantMessage).at(-1)?.text
      : undefined;

  return {
    id,
    project: first.project,
    status: finished?.status ?? withNoEnd,
    error: finished?.error,
    model: started?.model ?? all(ModelAnswered).at(-1)?.model,
    endUser: started?.endUser,
    task: all(UserMessage)[0]?.text,
    recalled: await memory.read(
      caller,
      resultsOf(RecallStep).flatMap(({ hits }) => hits),
    ),
    calls: callsIn(events),
    answer: state ? Answer.safeParse(finished?.result).data : lastWords,
    ...(state && { workflow: accountOf(state, finished) }),
    ...(skills.size > 0 && { skills: [...skills] }),
    ...(macros.length > 0 && { macros }),
    predicted: all(RunPredicted)[0]?.steps,
    compactions: all(RunCompacted).length || undefined,
    report: reports.findLast(({ verified }) => verified) ?? reports.at(-1),
    requests: all(ModelAnswered).map(({ model, outcome, plan, route }) => ({
      model,
      outcome,
      plan,
      route,
    })),
    routes: [...new Set(answers.flatMap(({ route }) => route ?? []))],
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

  const { verdict, hold, observed } = payloadOf(CallJudged, event) ?? {};
  if (verdict) return { verdict, explanation: explainVerdict(verdict), hold, observed };

  const admitted = payloadOf(ResultAdmitted, event);
  if (admitted)
    return {
      admission: admitted.admission,
      reused: admitted.reused,
      ...(admitted.handle && { hold: admitted.handle }),
    };

  const finished = payloadOf(StepFinished, event);
  if (!finished) return {};
  const result = ToolStep.result.parse(finished.result);
  return {
    result: wholeText(result),
    outcome: finished.outcome === "done" && result.isError ? "failed" : finished.outcome,
  };
}
