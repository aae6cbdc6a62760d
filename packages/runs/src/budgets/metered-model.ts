import type { ChatEngine, ChatRequest, Usage } from "@keelson/inference";
import { addTokenCounts } from "@keelson/inference";
import { createNoModelFault } from "../faults.js";
import {
  completeWithinBudget,
  countTokensUsed,
  type Spender,
  type SpendingDeps,
} from "./complete-within-budget.js";

/**
 * Wraps a model so that each request is charged to a budget and added to `spent`. `before` may throw
 * to refuse one.
 */
export function createMeteredModel(
  deps: SpendingDeps & { readonly model?: ChatEngine },
  spender: Spender,
  before?: (request: ChatRequest) => Promise<void>,
) {
  const spent: { tokens: number; usage?: Usage; route?: string } = { tokens: 0 };
  const model: ChatEngine = {
    name: deps.model?.name ?? "none",
    async complete(request) {
      if (!deps.model) throw createNoModelFault();
      await before?.(request);
      const reply = await completeWithinBudget(deps, spender, deps.model, request);
      spent.tokens += countTokensUsed(request, reply);
      spent.route = reply.route;
      if (reply.usage) spent.usage = addTokenCounts([spent.usage, reply.usage]);
      return reply;
    },
  };
  return { model, spent };
}
