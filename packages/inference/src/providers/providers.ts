import type { Clock } from "@keelson/core-contracts/internal";
import type { Api, Plan, Route } from "../routing/plan.js";
import { createRouter, type Router } from "../routing/router.js";
import type { Answer, Endpoint, Outbound } from "./attempt.js";
import { discover } from "./discover.js";
import { isPassing, send } from "./send.js";

const APIS = { openai: ["chat", "responses", "embeddings"], anthropic: ["messages"] } as const;

export interface Provider extends Endpoint, Omit<Route, "apis" | "discover"> {
  /** `openai` by default. */
  readonly protocol?: keyof typeof APIS;
  /** By default those of its protocol. */
  readonly apis?: readonly Api[];
  /** Lets the model proxy answer in its place, with the calls of a promoted macro. */
  readonly macros?: boolean;
}

export interface Providers extends Router<Provider & Route> {
  /** A provider that is busy or down gives way to the next. The last one's answer stands, whatever it is. */
  send(
    plan: Plan,
    outboundFor: (provider: Provider) => Outbound,
  ): Promise<Answer & { provider: Provider }>;
}

/** Providers that are asked in their own protocols, in the order in which they are given. */
export function createProviders(providers: readonly Provider[], now: Clock = Date.now): Providers {
  const routes = providers.map((provider) => {
    const { protocol = "openai", apis = APIS[protocol] } = provider;
    return { ...provider, apis, discover: () => discover(provider, protocol) };
  });
  const router = createRouter(routes, now);
  return {
    ...router,
    send: (plan, outboundFor) =>
      router.follow(
        plan,
        async (provider) => ({
          ...(await send(provider, outboundFor(provider), `The provider ${provider.name}`)),
          provider,
        }),
        ({ status }) => (status === 429 ? "busy" : isPassing(status) ? "down" : undefined),
      ),
  };
}
