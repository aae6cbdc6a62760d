import { ArtifactRef, defineEvent, Grant, Id } from "@keelson/core-contracts";
import { ModelApi, RoutePlan, Usage } from "@keelson/inference";
import { Admission, Verdict } from "@keelson/safety";
import { z } from "zod";
import { AssistantMessage, RuntimeMessage, UserMessage } from "./message-events.js";

const unread = { producers: ["runs"], consumers: [] };
const read = { producers: ["runs"], consumers: ["runs"] };

/** A step's key is unique in its run. Its kind says how to read its proposal and result. */
const step = { key: Id, kind: Id };

export const RunStarted = defineEvent({
  type: "run.started",
  summary: "A run began, or a recorded one was imported.",
  ...read,
  payload: z.strictObject({
    model: z.string().optional(),
    /** The id that a recorded run came with. */
    ref: z.string().optional(),
    /** For a run that a client's own loop drives: how the client reaches Keelson, and its conversation id. */
    entrance: z.string().optional(),
    conversation: z.string().optional(),
    endUser: z.string().optional(),
    /** For a workflow's run: the names of the workflow, and of the schedule that started it. */
    workflow: z.string().optional(),
    schedule: z.string().optional(),
  }),
});

/**
 * A request through the gateway has this in its run. One of Keelson's own, as for `ask` or a run's
 * turn, has it alone in a stream `use_…`, where only its `endUser` tells whose it is.
 */
export const ModelAnswered = defineEvent({
  type: "run.model_answered",
  summary: "How a request to a model was routed, how it ended, and what it used.",
  ...read,
  payload: z.strictObject({
    api: ModelApi,
    model: z.string().optional(),
    conversation: z.string(),
    /** Keyed digests of the request's last turns, by which a retry is known. */
    requestName: z.string().optional(),
    keyId: Id.optional(),
    endUser: z.string().optional(),
    outcome: z.enum(["answered", "reused", "redeemed", "macro", "failed", "broken", "cancelled"]),
    plan: RoutePlan.optional(),
    route: z.string().optional(),
    /** The model as the reply named it, if that is not `model`. */
    responseModel: z.string().optional(),
    usage: Usage.optional(),
    /** `estimate` if a stream ended before its final count. Absent where cached tokens were not told apart. */
    usageSource: z.enum(["provider", "estimate"]).optional(),
    /** The time until the provider began to answer. */
    ms: z.int().optional(),
    /** Set if a later request may continue from this reply without resending it. */
    replyId: z.string().optional(),
    /** With `replyId`: what the caller could read, and so what the provider may have been told. */
    reach: Grant.pick({ domains: true, sensitivity: true }).optional(),
    /** For a redeemed or reused reply: the provider's id for the original reply. */
    madeIn: z.string().optional(),
    calls: z.array(
      z.object({
        id: z.string(),
        name: z.string(),
        key: z.string(),
        removed: z.boolean(),
        hold: Id.optional(),
      }),
    ),
  }),
});

export type ModelAnswered = z.infer<typeof ModelAnswered.payload>;

export const UsageKept = defineEvent({
  type: "usage.kept",
  summary: "What an erased request to a model used, without its end user or its conversation.",
  ...read,
  payload: z.object(ModelAnswered.payload.shape).pick({
    model: true,
    responseModel: true,
    keyId: true,
    outcome: true,
    route: true,
    usage: true,
    usageSource: true,
  }),
});

export type UsageKept = z.infer<typeof UsageKept.payload>;

export const SensitivityRaised = defineEvent({
  type: "run.sensitivity_raised",
  summary:
    "A conversation through the gateway took in private text, and keeps to local routes from here on.",
  ...read,
  payload: z.strictObject({}),
});

export const OutcomeReported = defineEvent({
  type: "run.outcome_reported",
  summary: "Someone said whether a run did what it should, and what checked that.",
  ...read,
  payload: z.strictObject({
    outcome: z.enum(["success", "failure"]),
    verifier: z.string().optional(),
    verifierKind: z.enum(["check", "person", "model"]).optional(),
    evidence: z.string().optional(),
    /** False for a mere claim. */
    verified: z.boolean(),
  }),
});

export const CallAnnounced = defineEvent({
  type: "run.call_announced",
  summary: "A hook saw a call go to Keelson's MCP server, which finds its run by this.",
  ...read,
  payload: z.strictObject({ conversation: z.string(), tool: z.string(), arguments: z.string() }),
});

export const PromptScheduled = defineEvent({
  type: "run.prompt_scheduled",
  summary: "A model scheduled a prompt for itself, which will not count as its user's words.",
  ...read,
  payload: z.strictObject({ prompt: z.string() }),
});

export const PromptDelegated = defineEvent({
  type: "run.prompt_delegated",
  summary:
    "A model behind the gateway wrote a prompt, as for a subagent, which will not count as a user's words. The event's id is a keyed digest of it.",
  ...read,
  payload: z.strictObject({}),
});

export const CallJudged = defineEvent({
  type: "checkpoint.call_judged",
  summary: "A tool call was allowed, held or denied, and why.",
  ...read,
  payload: z.strictObject({
    callId: z.string(),
    tool: z.string(),
    verdict: Verdict,
    hold: Id.optional(),
    /** The verdict was only recorded, and the call went ahead. */
    observed: z.boolean().optional(),
    /** The folder that the call was made in, if that is not its workspace's top. */
    folder: z.string().optional(),
  }),
});

export const ResultAdmitted = defineEvent({
  type: "checkpoint.result_admitted",
  summary: "A tool's result was accepted, redacted or quarantined.",
  ...read,
  payload: z.strictObject({
    callId: z.string(),
    admission: Admission,
    handle: Id.optional(),
    /** An earlier call's result was returned, and the tool did not run. */
    reused: z.boolean().optional(),
    /** The hook that reported the result, which more than one process may have answered. */
    delivery: z.string().optional(),
  }),
});

const byWorkflows = { producers: ["workflows"], consumers: ["runs", "workflows"] };

export const WorkflowTakenUp = defineEvent({
  type: "workflow.taken_up",
  summary: "A process began, or went on with, a workflow's run.",
  ...byWorkflows,
  payload: z.strictObject({}),
});

export const WorkflowSuspended = defineEvent({
  type: "workflow.suspended",
  summary:
    "A run has nothing to do until a person answers, or a time comes. No process holds it meanwhile.",
  ...byWorkflows,
  payload: z.strictObject({ until: z.int().optional() }),
});

export const HoldAwaited = defineEvent({
  type: "workflow.hold_awaited",
  summary: "A step waits for the answer to this hold.",
  ...byWorkflows,
  payload: z.strictObject({ key: Id, hold: Id }),
});

/** The identity of the event by which a run waits for a hold. */
export const toAwaitedIdentity = (hold: string) => `wait for ${hold}`;

/** How a run ended. */
export const RunStatus = z.enum([
  "completed",
  "turn_limit",
  "cut_off",
  "cancelled",
  "failed",
  "predicted",
]);

export const RunFinished = defineEvent({
  type: "run.finished",
  summary: "A run ended. That it completed does not mean that its work was verified.",
  ...read,
  payload: z.strictObject({
    status: RunStatus,
    error: z.string().optional(),
    /** A workflow's result. */
    result: z.unknown().optional(),
    /** Whether an imported recording says that it succeeded. */
    reportedSuccess: z.boolean().optional(),
    /** The recording was imported by someone who may verify outcomes. */
    isVouchedFor: z.boolean().optional(),
  }),
});

export const RunCompacted = defineEvent({
  type: "run.compacted",
  summary:
    "From here on the model is sent so many of the oldest turns shortened, folded into a record, or not at all.",
  ...read,
  payload: z.strictObject({
    shortened: z.int(),
    folded: z.int(),
    dropped: z.int(),
    lastLength: z.int().optional(),
    tokens: z.int(),
  }),
});

export const SkillLoaded = defineEvent({
  type: "run.skill_loaded",
  summary: "A run read this version of a skill, and has only the tools that it lists from here on.",
  ...read,
  payload: z.strictObject({ name: z.string(), skill: ArtifactRef }),
});

export const MacroFollowed = defineEvent({
  type: "run.macro_followed",
  summary: "A promoted macro took a turn in the model's place, with so many calls.",
  ...read,
  payload: z.strictObject({ macro: Id, name: z.string(), calls: z.int() }),
});

const defineSignal = (type: string, summary: string) =>
  defineEvent({ type, summary, ...read, payload: z.strictObject({}) });

export const RunPaused = defineSignal("run.paused", "This event's actor told a run to wait.");
export const RunResumed = defineSignal("run.resumed", "This event's actor let a paused run go on.");
export const RunCancelled = defineSignal("run.cancelled", "This event's actor told a run to end.");

export const StepIntended = defineEvent({
  type: "step.intended",
  summary: "A run is about to take a step.",
  ...unread,
  payload: z.strictObject(step),
});

export const StepProposed = defineEvent({
  type: "step.proposed",
  summary: "Exactly what the step would do.",
  ...read,
  payload: z.strictObject({
    ...step,
    proposal: z.unknown(),
    /** For an imported call, which has no verdict to say so: the folder that it was made in. */
    folder: z.string().optional(),
  }),
});

export const StepCommitted = defineEvent({
  type: "step.committed",
  summary: "The step is allowed, and from here on may have taken effect.",
  ...read,
  payload: z.strictObject(step),
});

export const StepFinished = defineEvent({
  type: "step.finished",
  summary: "The step's result, or the refusal that stood in for one.",
  ...read,
  payload: z.strictObject({ ...step, outcome: z.enum(["done", "refused"]), result: z.unknown() }),
});

/** Every type that a recorder appends. Declare them to the journal. */
export const runEvents = [
  UserMessage,
  AssistantMessage,
  RuntimeMessage,
  PromptScheduled,
  PromptDelegated,
  CallJudged,
  ResultAdmitted,
  WorkflowTakenUp,
  WorkflowSuspended,
  HoldAwaited,
  RunStarted,
  CallAnnounced,
  ModelAnswered,
  UsageKept,
  SensitivityRaised,
  OutcomeReported,
  RunFinished,
  RunPaused,
  RunResumed,
  RunCancelled,
  StepIntended,
  StepProposed,
  StepCommitted,
  StepFinished,
  RunCompacted,
  SkillLoaded,
  MacroFollowed,
];
