import type { Caller } from "@keelson/core-contracts";
import type { ChatEngine } from "@keelson/inference";
import { type Budgets, completeWithinBudget, type SpendingDeps } from "@keelson/runs";

/** The model for one piece of work that is no run, such as a question or a summary, with its usage charged to the caller. */
export function createChargedModel(
  deps: SpendingDeps,
  model: ChatEngine,
  caller: Caller,
  project: string,
  shared?: Parameters<Budgets["open"]>[2],
): ChatEngine {
  const spender = { caller, run: { id: deps.ids("run"), project }, shared };
  return { ...model, complete: (request) => completeWithinBudget(deps, spender, model, request) };
}
