import type { Clock } from "@keelson/core-contracts";
import type { ChatEngine } from "../chat-engine.js";
import { estimateRequestTokens } from "./plan.js";
import { createRouter } from "./router.js";

/** A chat engine that chooses among other engines, which it lists as `routes`. */
export interface RoutedEngine extends ChatEngine {
  readonly routes: readonly { name: string; local?: boolean; engine: ChatEngine }[];
}

/**
 * Combines engines, in order of preference. A request skips those that cannot take it, and falls
 * back to the next on a failure. Each reply has the `plan`, and the `route` that gave it.
 */
export function routedEngine(engines: readonly ChatEngine[], now: Clock = Date.now): RoutedEngine {
  const routes = engines.map((engine, at) => ({
    engine,
    // Two servers may offer the same model, and each route needs a name of its own.
    name:
      engines.findIndex(({ name }) => name === engine.name) === at
        ? engine.name
        : `${engine.name} (${at + 1})`,
    apis: ["chat" as const],
    useModel: engine.name,
    local: engine.local,
    contextTokens: engine.contextTokens,
    discover: engine.discover,
  }));
  const router = createRouter(routes, now);

  return {
    name: routes.map(({ name }) => name).join(", "),
    routes,
    local: engines.some(({ local }) => local),
    contextTokens: engines[0]?.contextTokens,

    async complete(request) {
      const { messages, tools, sensitivity = "internal", tokensLeft, order } = request;
      const tokens = estimateRequestTokens(JSON.stringify([messages, tools]));
      const plan = await router.plan({
        api: "chat",
        sensitivity,
        tokens,
        tokensLeft,
        order,
        tools: tools.length > 0,
      });
      return router.follow(plan, async ({ engine, name }) => {
        const { text = "", calls = [], cutOff = false, ...rest } = await engine.complete(request);
        return { ...rest, text, calls, cutOff, plan, route: name, model: engine.name };
      });
    },
  };
}
