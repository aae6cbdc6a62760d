import type { Caller } from "@keelson/core-contracts";
import type { Database } from "@keelson/database";
import type { ChatEngine, ChatReply, ChatRequest, Usage } from "@keelson/inference";
import { estimateRequestTokens } from "@keelson/inference";
import type { Budgets } from "./budgets.js";

export interface Spender {
  readonly caller: Caller;
  readonly run: string;
  /** A schedule started the run. */
  readonly isUnattended?: boolean;
}

/** Discards usage with a negative count, which would give tokens back to a budget. */
export const dropInvalidUsage = (usage: Usage | undefined) =>
  usage && usage.inputTokens >= 0 && usage.outputTokens >= 0 ? usage : undefined;

/** Adds input and output tokens. */
export const sumTokens = ({ inputTokens, outputTokens }: Usage) => inputTokens + outputTokens;

/** The tokens that the provider reported, or an estimate if it reported none. */
export const countTokensUsed = (
  { messages, tools }: ChatRequest,
  { usage, text, calls }: ChatReply,
) =>
  usage ? sumTokens(usage) : estimateRequestTokens(JSON.stringify([messages, tools, text, calls]));

/** Asks a model within the budget that a caller and its run have left, and charges that budget. */
export async function completeWithinBudget(
  { database, budgets }: { database: Database; budgets: Budgets },
  { caller, run, isUnattended }: Spender,
  model: ChatEngine,
  request: ChatRequest,
) {
  const budget = await budgets.open(caller, run, isUnattended);
  const given = await model.complete({ ...request, tokensLeft: budget?.left });
  const reply = { ...given, usage: dropInvalidUsage(given.usage) };
  if (budget) await database.transaction((tx) => budget.spend(tx, countTokensUsed(request, reply)));
  return reply;
}
