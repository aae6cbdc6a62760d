import type { Database } from "@keelson/database";
import type { ChatEngine, ChatRequest, Usage } from "@keelson/inference";
import { createNoModelFault } from "../faults.js";
import type { Budgets } from "./budgets.js";
import { completeWithin, type Spender, tokensUsed } from "./complete-within.js";

/** The model within a caller's budgets, and a count of all that is asked of it. `before` may refuse a request. */
export function metered(
  deps: { database: Database; budgets: Budgets; model?: ChatEngine },
  spender: Spender,
  before?: (request: ChatRequest) => Promise<void>,
) {
  const spent: { tokens: number; usage?: Usage; route?: string } = { tokens: 0 };
  const model: ChatEngine = {
    name: deps.model?.name ?? "none",
    async complete(request) {
      if (!deps.model) throw createNoModelFault();
      await before?.(request);
      const reply = await completeWithin(deps, spender, deps.model, request);
      const { inputTokens = 0, outputTokens = 0 } = spent.usage ?? {};
      spent.tokens += tokensUsed(request, reply);
      spent.route = reply.route;
      if (reply.usage)
        spent.usage = {
          inputTokens: inputTokens + reply.usage.inputTokens,
          outputTokens: outputTokens + reply.usage.outputTokens,
        };
      return reply;
    },
  };
  return { model, spent };
}
