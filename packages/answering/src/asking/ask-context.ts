import { type Caller, Fault } from "@keelson/core-contracts";
import type { ChatEngine, Reasoned } from "@keelson/inference";
import { z } from "zod";
import { Claim } from "../evidence/evidence.js";
import type { RetentionRule } from "../retention/rules.js";

export interface AskLimits {
  /** How many records a model is given at once. 50 by default. */
  readonly recordsPerCall: number;
  /** How many events one question reads. 1,000 by default. */
  readonly recordsPerQuestion: number;
}

/** One question, under way. */
export interface AskContext {
  readonly caller: Caller;
  readonly question: string;
  readonly project: string;
  readonly now: number;
  readonly timeZone?: string;
  readonly limits: AskLimits;
  readonly retention: readonly RetentionRule[];
  readonly model?: ChatEngine;
  readonly signal?: AbortSignal;
  /** Adds to the trace. */
  note(stage: string, note: string): void;
}

/** What one tier or route has to say. */
export interface TierAnswer {
  readonly claims: Claim[];
  readonly partial?: boolean;
}

export const AnswerTier = z.enum(["context", "state", "knowledge", "history", "reasoning"]);
export type AnswerTier = z.infer<typeof AnswerTier>;

export const Answer = z.object({
  answer: z.string(),
  route: z
    .enum(["local", "research", "model", "none"])
    .describe(
      "With model, it rests on the model alone and cites nothing. With none, it is not known.",
    ),
  tier: AnswerTier.optional().describe("The cheapest that served it."),
  claims: z.array(Claim),
  partial: z.boolean().describe("More records matched than one question may read."),
  hold: z.string().optional().describe("The research call waits for a person, under this id."),
  trace: z.array(z.object({ stage: z.string(), note: z.string() })),
});
export type Answer = z.infer<typeof Answer>;

/** The model's proposals. If there is none, or it fails, the trace says so and the caller does without. */
export async function tryModel<Proposal>(
  { model, note, signal }: AskContext,
  stage: string,
  ask: (model: ChatEngine) => Promise<Reasoned<Proposal>>,
): Promise<Proposal[] | undefined> {
  if (!model) return void note(stage, "No model is used.");
  try {
    const reasoned = await ask(model);
    if (reasoned.outcome === "proposed") return reasoned.proposals;
    note(stage, `The model gave no valid reply. ${reasoned.problem}`);
  } catch (error) {
    signal?.throwIfAborted();
    if (!(error instanceof Fault)) throw error;
    note(stage, `The model could not be asked. ${error.message}`);
  }
  return undefined;
}
