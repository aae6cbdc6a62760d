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

/** A count below zero would give tokens back to a budget, so it counts as none given. */
export const believable = (usage: Usage | undefined) =>
  usage && usage.inputTokens >= 0 && usage.outputTokens >= 0 ? usage : undefined;

export const totalOf = ({ inputTokens, outputTokens }: Usage) => inputTokens + outputTokens;

/** An estimate, where the provider told nothing. */
export const tokensUsed = ({ messages, tools }: ChatRequest, { usage, text, calls }: ChatReply) =>
  usage ? totalOf(usage) : estimateRequestTokens(JSON.stringify([messages, tools, text, calls]));

/** Asks a routed model within what a caller and its run have left, and charges them. */
export async function completeWithin(
  { database, budgets }: { database: Database; budgets: Budgets },
  { caller, run, isUnattended }: Spender,
  model: ChatEngine,
  request: ChatRequest,
) {
  const budget = await budgets.open(caller, run, isUnattended);
  const given = await model.complete({ ...request, tokensLeft: budget?.left });
  const reply = { ...given, usage: believable(given.usage) };
  if (budget) await database.transaction((tx) => budget.spend(tx, tokensUsed(request, reply)));
  return reply;
}
