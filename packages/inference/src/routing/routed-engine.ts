import type { Clock } from "@keelson/core-contracts/internal";
import type { ChatEngine } from "../chat-engine.js";
import { tokensIn } from "./plan.js";
import { createRouter } from "./router.js";

export interface RoutedEngine extends ChatEngine {
  readonly routes: readonly { name: string; local?: boolean; engine: ChatEngine }[];
}

/** Several engines as one, in order of preference. Each reply says how it was planned, and who gave it. */
export function routedEngine(engines: readonly ChatEngine[], now: Clock = Date.now): RoutedEngine {
  const routes = engines.map((engine, at) => ({
    engine,
    // The same model may be had from two servers.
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
      const tokens = tokensIn(JSON.stringify([messages, tools]));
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
        return { ...rest, text, calls, cutOff, plan, route: name };
      });
    },
  };
}
