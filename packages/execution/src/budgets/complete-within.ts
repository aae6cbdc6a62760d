import type { Caller } from "@keelson/core-contracts";
import type { Database } from "@keelson/database";
import { type ChatEngine, type ChatReply, type ChatRequest, tokensIn } from "@keelson/inference";
import type { Budgets } from "./budgets.js";

export interface Spender {
  readonly caller: Caller;
  readonly run: string;
  /** A schedule started the run. */
  readonly isUnattended?: boolean;
}

/** An estimate, where the provider told nothing. */
export const tokensUsed = ({ messages, tools }: ChatRequest, { usage, text, calls }: ChatReply) =>
  usage
    ? usage.inputTokens + usage.outputTokens
    : tokensIn(JSON.stringify([messages, tools, text, calls]));

/** Asks a routed model within what a caller and its run have left, and charges them. */
export async function completeWithin(
  { database, budgets }: { database: Database; budgets: Budgets },
  { caller, run, isUnattended }: Spender,
  model: ChatEngine,
  request: ChatRequest,
) {
  const budget = await budgets.open(caller, run, isUnattended);
  const reply = await model.complete({ ...request, tokensLeft: budget?.left });
  if (budget) await database.transaction((tx) => budget.spend(tx, tokensUsed(request, reply)));
  return reply;
}
