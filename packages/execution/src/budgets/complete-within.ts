import type { Caller } from "@keelson/core-contracts";
import type { Database } from "@keelson/database";
import { type ChatEngine, type ChatRequest, tokensIn } from "@keelson/inference";
import type { Budgets } from "./budgets.js";

/** Asks a routed model within what a caller and its run have left, and charges them. */
export async function completeWithin(
  { database, budgets }: { database: Database; budgets: Budgets },
  { caller, run }: { caller: Caller; run: string },
  model: ChatEngine,
  request: ChatRequest,
) {
  const budget = await budgets.open(caller, run);
  const reply = await model.complete({ ...request, tokensLeft: budget?.left });
  const used =
    reply.usage ??
    tokensIn(JSON.stringify([request.messages, request.tools, reply.text, reply.calls]));
  if (budget) await database.transaction((tx) => budget.spend(tx, used));
  return reply;
}
