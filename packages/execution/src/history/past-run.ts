import { ResultAdmitted } from "@keelson/checkpoint/internal";
import {
  type ArtifactRef,
  highestSensitivity,
  isTrusted,
  type Origin,
  type Sensitivity,
  type ToolCall,
} from "@keelson/core-contracts/internal";
import { type JournalEvent, payloadOf } from "@keelson/event-store";
import { AssistantMessage, UserMessage } from "@keelson/memory/internal";
import type { z } from "zod";
import {
  MacroFollowed,
  OutcomeReported,
  RunFinished,
  RunStarted,
  SkillLoaded,
  StepFinished,
  StepProposed,
} from "../events.js";
import { SKILL_TOOL } from "../skills/skill-tool.js";
import { said } from "../steps/said.js";
import { ToolStep, wholeText } from "../steps/tool-records.js";
import { actionOf } from "../workflows/definition/step.js";
import type { Workflow } from "../workflows/definition/workflow.js";
import { WorkflowPinned } from "../workflows/events.js";

/** What a call gave back. One that was refused, or withheld from the model, is an error. */
export interface Answer {
  readonly text: string;
  readonly json: unknown;
  readonly isError: boolean;
}

export interface PastCall extends ToolCall {
  answer?: Answer;
}

export type Turn =
  | { readonly kind: "user"; readonly text: string; readonly origin: Origin }
  | { readonly kind: "model"; readonly text: string; readonly calls: PastCall[] };

export interface Outcome {
  readonly isSuccess: boolean;
  /** The event that says so, with its author, origin and time. */
  readonly event: Pick<JournalEvent, "id" | "actor" | "origin" | "time">;
  /** A recording names none. */
  readonly verifier?: string;
  readonly evidence?: string;
}

/** A run as its model went through it, whichever entrance it came by. */
export interface PastRun {
  readonly id: string;
  readonly project: string;
  readonly actor: string;
  readonly endUser?: string;
  readonly isRecording: boolean;
  /** A client's own run has ended only once its outcome is reported. */
  readonly hasEnded: boolean;
  readonly time: number;
  readonly sensitivity: Sensitivity;
  readonly skills: readonly (ArtifactRef & { readonly name: string })[];
  /** For a run that a workflow led: its name, and its steps if a model planned them. No model then chose a call. */
  readonly workflow?: { readonly name: string; readonly plan?: readonly string[] };
  /** Only a verified one. The turns end where it was given, since it says nothing of later ones. */
  readonly outcome?: Outcome;
  readonly turns: readonly Turn[];
}

export const answerOf = (result: z.infer<typeof ToolStep.result>, isWithheld: boolean): Answer => ({
  ...said(wholeText(result), [result.text, ...(result.more ?? [])]),
  isError: result.isError || isWithheld,
});

/** From the events of one stream. There is none if its start is erased, or they are not a run's. */
export function pastRunOf(all: readonly JournalEvent[]): PastRun | undefined {
  const [first] = all;
  const started = payloadOf(RunStarted, first);
  if (!first || !started) return undefined;
  const end = all.findLastIndex(outcomeIn);
  const events = end === -1 ? all : all.slice(0, end + 1);
  const skills = events.flatMap((event) => payloadOf(SkillLoaded, event) ?? []);

  return {
    id: first.stream,
    project: first.project,
    actor: first.actor,
    time: first.time,
    endUser: started.endUser,
    isRecording: started.ref !== undefined,
    hasEnded: all.some(({ type }) => type === RunFinished.type || type === OutcomeReported.type),
    sensitivity: highestSensitivity("internal", ...new Set(events.map((one) => one.sensitivity))),
    skills: [...new Map(skills.map(({ name, skill }) => [skill.id, { name, ...skill }])).values()],
    workflow: events.flatMap((event) => workflowIn(event, started.model !== undefined) ?? [])[0],
    outcome: outcomeIn(all[end]),
    turns: turnsOf(events),
  };
}

function outcomeIn(event: JournalEvent | undefined): Outcome | undefined {
  const [report, finished] = [payloadOf(OutcomeReported, event), payloadOf(RunFinished, event)];
  if (event && report?.verified)
    return { ...report, isSuccess: report.outcome === "success", event };
  if (event && finished?.isVouchedFor) return { isSuccess: !!finished.reportedSuccess, event };
  return undefined;
}

function workflowIn(event: JournalEvent, hasModel: boolean): PastRun["workflow"] {
  const workflow = payloadOf(WorkflowPinned, event)?.definition as Workflow | undefined;
  if (!workflow) return undefined;
  if (!hasModel && isTrusted(event.origin)) return { name: workflow.name };
  const plan = workflow.steps.map((step) =>
    step.steps
      ? `for each: ${step.steps.map((one) => one.call ?? actionOf(one)).join(", ")}`
      : (step.call ?? step.prompt ?? actionOf(step)),
  );
  return { name: workflow.name, plan: hasModel ? plan : undefined };
}

function isOpen(turns: readonly Turn[]): boolean {
  const last = turns.at(-1);
  return last?.kind === "model" && last.calls.some(({ answer }) => !answer);
}

/** Where no reply says which calls came together, as under a hook, those are the ones with no result between them. */
function turnsOf(events: readonly JournalEvent[]): Turn[] {
  const turns: Turn[] = [];
  const calls = new Map<string, PastCall>();
  const withheld = new Set<string | null>();
  let [announced, isAnswered] = [0, false];

  for (const event of events) {
    const [asked, reply] = [payloadOf(UserMessage, event), payloadOf(AssistantMessage, event)];
    if (asked) turns.push({ kind: "user", text: asked.text, origin: event.origin });
    if (reply) {
      turns.push({ kind: "model", text: reply.text, calls: [] });
      [announced, isAnswered] = [reply.calls?.length ?? 0, false];
    }

    // The gateway journals one after its calls, which then need no announcing.
    const followed = !isOpen(turns) && payloadOf(MacroFollowed, event);
    if (followed) {
      turns.push({ kind: "model", text: "", calls: [] });
      [announced, isAnswered] = [followed.calls, false];
    }

    const proposed = payloadOf(StepProposed, event);
    if (proposed?.kind === ToolStep.kind) {
      const last = turns.at(-1);
      const isSame = last?.kind === "model" && (announced > 0 || !isAnswered);
      const turn = isSame ? last : { kind: "model" as const, text: "", calls: [] as PastCall[] };
      if (!isSame) turns.push(turn);
      [announced, isAnswered] = [announced - 1, false];
      const call: PastCall = ToolStep.proposal.parse(proposed.proposal);
      if (call.name !== SKILL_TOOL.name) turn.calls.push(call);
      calls.set(proposed.key, call);
    }

    if (payloadOf(ResultAdmitted, event)?.handle) withheld.add(event.causeId);
    const finished = payloadOf(StepFinished, event);
    const call = finished && calls.get(finished.key);
    if (!call) continue;
    call.answer = answerOf(ToolStep.result.parse(finished.result), withheld.has(event.causeId));
    isAnswered = true;
  }
  return turns;
}
