import type { EventType } from "@keelson/core-contracts";
import { FULL_GRANT } from "@keelson/core-contracts";
import type { Reader } from "@keelson/database";
import type { Journal, JournalEvent } from "@keelson/event-store";
import { payloadOf } from "@keelson/event-store";
import { Usage } from "@keelson/inference";
import type { MessageRole } from "@keelson/safety";
import { z } from "zod";
import {
  CallJudged,
  HoldAwaited,
  MacroFollowed,
  ModelAnswered,
  OutcomeReported,
  ResultAdmitted,
  RunCompacted,
  RunFinished,
  RunStarted,
  SkillLoaded,
  StepCommitted,
  StepFinished,
  StepIntended,
  StepProposed,
} from "../events.js";
import type { MessagePayload } from "../message-events.js";
import { AssistantMessage, RuntimeMessage, UserMessage } from "../message-events.js";
import { ModelStep, PlanStep, PromptStep, RepairStep, ToolStep } from "../step-kinds.js";

/* The one fold over a run's events. Reports, evidence, turns, usage and a workflow's progress are all read from its state. */

/** What the journal says of one step. */
export interface StepRecord {
  readonly key: string;
  readonly kind: string;
  proposal?: unknown;
  /** The id of the event that holds the proposal. */
  proposalId?: string;
  /** The step was allowed to begin, so it may have taken effect. */
  isCommitted?: boolean;
  /** For a tool call: its latest verdict, and how its result was admitted. */
  judged?: z.infer<typeof CallJudged.payload>;
  admitted?: z.infer<typeof ResultAdmitted.payload>;
  finished?: { readonly outcome: "done" | "refused"; readonly result: unknown };
}

/** One thing that happened in a run. `other` is an event that another package declares, or one that was erased. */
export type RunEntry = { readonly event: JournalEvent } & (
  | {
      readonly kind: "message";
      readonly role: MessageRole;
      readonly message: z.infer<typeof AssistantMessage.payload>;
    }
  | { readonly kind: "proposal" | "result"; readonly step: StepRecord }
  | { readonly kind: "macro"; readonly macro: z.infer<typeof MacroFollowed.payload> }
  | { readonly kind: "other" }
);

type Payload<Type extends EventType> = z.infer<Type["payload"]>;

/** All that a run's events say, as `foldRun` builds it. */
export interface RunState {
  /** Every event that has been applied, in order. */
  readonly events: JournalEvent[];
  /** Undefined if the run's start has been erased. */
  started?: Payload<typeof RunStarted>;
  finished?: Payload<typeof RunFinished>;
  /** The list only grows, so a reader can keep its place in it. */
  readonly entries: RunEntry[];
  /** By key, in the order in which they were first proposed. */
  readonly steps: Map<string, StepRecord>;
  /** The steps again, by the id of their proposal and of their commit, which later events name as their cause. */
  readonly stepsByEvent: Map<string | null, StepRecord>;
  /** The last hold that each of a workflow's steps has waited for, by the step's key. */
  readonly awaited: Map<string, string>;
  /** The requests that went through the gateway. */
  readonly requests: ModelAnswered[];
  readonly reports: Payload<typeof OutcomeReported>[];
  readonly skills: Payload<typeof SkillLoaded>[];
  compactions: number;
}

/** Reads a run from its events, which must be in their stream's order. */
export function foldRun(events: Iterable<JournalEvent> = []): RunState {
  const state: RunState = {
    events: [],
    entries: [],
    steps: new Map(),
    stepsByEvent: new Map(),
    awaited: new Map(),
    requests: [],
    reports: [],
    skills: [],
    compactions: 0,
  };
  for (const event of events) applyEvent(state, event);
  return state;
}

/** Brings a state up to date with its run's next event. */
export function applyEvent(state: RunState, event: JournalEvent): void {
  const { entries, steps, stepsByEvent } = state;
  state.events.push(event);

  function on<Schema extends z.ZodType>(
    type: EventType<Schema>,
    apply: (payload: z.output<Schema>) => unknown,
  ) {
    const payload = payloadOf(type, event);
    if (payload !== undefined) apply(payload);
    return payload !== undefined;
  }
  function updateStep({ key, kind }: { key: string; kind: string }, change: Partial<StepRecord>) {
    const step = Object.assign(steps.get(key) ?? { key, kind }, change);
    steps.set(key, step);
    stepsByEvent.set(event.id, step);
    return step;
  }
  const updateCause = (change: Partial<StepRecord>) =>
    Object.assign(stepsByEvent.get(event.causeId) ?? {}, change);
  const addMessage = (role: MessageRole) => (message: MessagePayload) =>
    entries.push({ kind: "message", role, message, event });

  const isKnown =
    on(StepIntended, () => {}) ||
    on(StepProposed, ({ proposal, ...name }) =>
      entries.push({
        kind: "proposal",
        step: updateStep(name, { proposal, proposalId: event.id }),
        event,
      }),
    ) ||
    on(StepCommitted, (name) => updateStep(name, { isCommitted: true })) ||
    on(StepFinished, ({ outcome, result, ...name }) =>
      entries.push({
        kind: "result",
        step: updateStep(name, { finished: { outcome, result } }),
        event,
      }),
    ) ||
    on(CallJudged, (judged) => updateCause({ judged })) ||
    on(ResultAdmitted, (admitted) => updateCause({ admitted })) ||
    on(UserMessage, addMessage("user")) ||
    on(RuntimeMessage, addMessage("system")) ||
    on(AssistantMessage, addMessage("assistant")) ||
    on(MacroFollowed, (macro) => entries.push({ kind: "macro", macro, event })) ||
    on(ModelAnswered, (request) => state.requests.push(request)) ||
    on(HoldAwaited, ({ key, hold }) => state.awaited.set(key, hold)) ||
    on(OutcomeReported, (report) => state.reports.push(report)) ||
    on(SkillLoaded, (skill) => state.skills.push(skill)) ||
    on(RunCompacted, () => state.compactions++) ||
    on(RunStarted, (started) => Object.assign(state, { started })) ||
    on(RunFinished, (finished) => Object.assign(state, { finished: state.finished ?? finished }));
  if (!isKnown) entries.push({ kind: "other", event });
}

/** Reads a whole run, whatever its sensitivity. Anything derived from the state must inherit that sensitivity. */
export async function readRunState(
  journal: Journal,
  reader: Reader,
  id: string,
): Promise<RunState> {
  const state = foldRun();
  for await (const event of journal.readStream(reader, FULL_GRANT, id)) applyEvent(state, event);
  return state;
}

/** A step's call and result, if it is a tool call whose proposal is known. */
export function readToolStep({ kind, proposal, finished }: StepRecord) {
  if (kind !== ToolStep.kind || proposal === undefined) return undefined;
  return {
    call: ToolStep.proposal.parse(proposal),
    result: finished && ToolStep.result.parse(finished.result),
  };
}

const MODEL_KINDS = [ModelStep, PromptStep, RepairStep, PlanStep].map(({ kind }) => kind);
const ModelUse = z.object({
  tokens: z.int().optional(),
  usage: Usage.optional(),
  route: z.string().optional(),
});

/** What each of a run's requests to a model used, whether Keelson made it or passed it on. */
export function listModelUses({ steps, requests }: RunState): z.infer<typeof ModelUse>[] {
  const own = [...steps.values()].flatMap(({ kind, finished }) =>
    finished && MODEL_KINDS.includes(kind) ? ModelUse.parse(finished.result) : [],
  );
  return [...own, ...requests];
}
