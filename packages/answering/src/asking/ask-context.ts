import { type Caller, Fault } from "@keelson/core-contracts";
import type { ChatEngine, Reasoned } from "@keelson/inference";
import { z } from "zod";
import { Claim } from "../evidence/evidence.js";
import type { RetentionRule } from "../retention/rules.js";

/** Bounds on how much one question may read. */
export interface AskLimits {
  /** How many records a model is given at once. 50 by default. */
  readonly recordsPerCall: number;
  /** How many events one question reads. 1,000 by default. */
  readonly recordsPerQuestion: number;
}

/** A question that is being answered, with what every stage needs. */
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
  /** Adds a line to the answer's trace. */
  note(stage: string, note: string): void;
}

/** The claims that one tier or route offers as its answer. */
export interface TierAnswer {
  readonly claims: Claim[];
  readonly partial?: boolean;
}

export const AnswerTier = z.enum(["context", "state", "knowledge", "history", "reasoning"]);
export type AnswerTier = z.infer<typeof AnswerTier>;

/** What `ask` returns: the answer's text, its claims with their citations, and a trace of where it looked. */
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

/** Returns the model's proposals. If there is no model or it fails, notes that in the trace and returns undefined. */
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
