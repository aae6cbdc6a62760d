import { defineEvent, Id } from "@keelson/core-contracts";
import { z } from "zod";

const unread = { producers: ["execution"], consumers: [] };
const read = { producers: ["execution"], consumers: ["execution"] };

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
    /** For a run that a client's own loop drives: how it reaches Keelson, and its id there. */
    entrance: z.string().optional(),
    conversation: z.string().optional(),
  }),
});

export const CallAnnounced = defineEvent({
  type: "run.call_announced",
  summary: "A hook saw a call go to Keelson's MCP server, which finds its run by this.",
  ...read,
  payload: z.strictObject({ conversation: z.string(), tool: z.string(), arguments: z.string() }),
});

export const RunStatus = z.enum(["completed", "turn_limit", "cut_off", "cancelled", "failed"]);

export const RunFinished = defineEvent({
  type: "run.finished",
  summary: "A run ended. That it completed does not mean that its work was verified.",
  ...read,
  payload: z.strictObject({
    status: RunStatus,
    error: z.string().optional(),
    /** What a recording says of itself. */
    reportedSuccess: z.boolean().optional(),
  }),
});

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
  payload: z.strictObject({ ...step, proposal: z.unknown() }),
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

export const executionEvents = [
  RunStarted,
  CallAnnounced,
  RunFinished,
  StepIntended,
  StepProposed,
  StepCommitted,
  StepFinished,
];
