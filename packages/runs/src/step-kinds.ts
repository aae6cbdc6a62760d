import { Id, ToolCall } from "@keelson/core-contracts";
import { RoutePlan, Usage } from "@keelson/inference";
import type { AdmittedOutput, Judgement } from "@keelson/safety";
import { z } from "zod";

/* The steps that more than one entrance journals. A workflow has further kinds of its own. */

/** A call of a tool. */
export const ToolStep = {
  kind: "tool",
  proposal: ToolCall,
  result: z.object({
    text: z.string(),
    /** The rest of a result that has several parts. */
    more: z.array(z.string()).optional(),
    isError: z.boolean(),
    /** The id under which a withheld result is kept. */
    handle: z.string().optional(),
    /** The reason for a refusal, by which a workflow decides whether to retry. */
    refusal: z.string().optional(),
  }),
};
export type ToolStepResult = z.infer<typeof ToolStep.result>;

/** A result's text, part by part. */
export const listResultTexts = ({ text, more = [] }: ToolStepResult) => [text, ...more];

/** All of a result's text, as a model is given it. */
export const joinResultTexts = (result: ToolStepResult) => listResultTexts(result).join("\n");

/** What is journaled of a result that has been admitted. */
export function toStepResult({
  texts: [text = "", ...more],
  isError,
  handle,
}: AdmittedOutput): ToolStepResult {
  return { text, more: more.length > 0 ? more : undefined, isError, handle };
}

/** What is journaled in place of the result of a call that was stopped. */
export const toRefusal = ({ message = "" }: Judgement): ToolStepResult => ({
  text: message,
  isError: true,
});

const RecallHit = z.object({
  id: Id,
  version: z.string().nullable(),
  start: z.int(),
  end: z.int(),
  time: z.int(),
  score: z.number(),
  /** The latest statement on the same subject, if this is an older one. */
  later: z.object({ id: Id, time: z.int() }).optional(),
  /** The memory that matched the query, if this one was found because it replaced that. */
  replaced: Id.optional(),
});
/** Where a recalled passage is, and its score. */
export type RecallHit = z.infer<typeof RecallHit>;

/** A recall of memories. The result only points at their text, so redacting a memory leaves no copy in a run. */
export const RecallStep = {
  kind: "recall",
  proposal: z.object({ limit: z.int() }),
  result: z.object({ hits: z.array(RecallHit), skipped: z.string().optional() }),
};

/** One turn of the model in Keelson's own loop. What it said is in the message with `messageId`. */
export const ModelStep = {
  kind: "model",
  proposal: z.object({ model: z.string(), tools: z.array(z.string()) }),
  result: z.object({
    messageId: Id,
    cutOff: z.boolean(),
    usage: Usage.optional(),
    plan: RoutePlan.optional(),
    route: z.string().optional(),
    ms: z.int().optional(),
  }),
};

/** The result of a step that asks a model for one text. `tokens` is an estimate where the provider told no usage. */
const Completion = z.object({
  text: z.string(),
  isError: z.boolean(),
  tokens: z.int(),
  usage: Usage.optional(),
  route: z.string().optional(),
});
export type Completion = z.infer<typeof Completion>;

/** A workflow's prompt to a model. */
export const PromptStep = {
  kind: "prompt",
  proposal: z.object({ text: z.string() }),
  result: Completion,
};

/** Asks a model to repair a failed call. The result's text is the new arguments, as JSON. */
export const RepairStep = {
  kind: "repair",
  proposal: z.object({ problem: z.string() }),
  result: Completion,
};

/** Asks a model for a plan. The result's text is a workflow, as JSON. */
export const PlanStep = {
  kind: "plan",
  proposal: z.object({ tools: z.array(z.string()) }),
  result: Completion,
};
