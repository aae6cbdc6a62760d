import type { Clock } from "@keelson/core-contracts/internal";
import type { Api, Plan, Route } from "../routing/plan.js";
import { createRouter, type Router } from "../routing/router.js";
import type { Answer, Endpoint, Outbound } from "./attempt.js";
import { discover } from "./discover.js";
import { isPassing, send } from "./send.js";

const APIS = { openai: ["chat", "responses", "embeddings"], anthropic: ["messages"] } as const;

/** A server that requests are forwarded to in its own protocol, and the requests that it takes. */
export interface Provider extends Endpoint, Omit<Route, "apis" | "discover"> {
  /** `openai` by default. */
  readonly protocol?: keyof typeof APIS;
  /** The APIs that it serves. By default, all those of its protocol. */
  readonly apis?: readonly Api[];
  /** Lets the model proxy answer in the provider's place, with the calls of a promoted macro. */
  readonly macros?: boolean;
}

/** Routes raw HTTP requests among providers: call `plan`, and then `send`. */
export interface Providers extends Router<Provider & Route> {
  /**
   * Tries the plan's providers until one is neither busy nor down. The last provider's response is
   * returned whatever its status.
   */
  send(
    plan: Plan,
    outboundFor: (provider: Provider) => Outbound,
  ): Promise<Answer & { provider: Provider }>;
}

/** Builds a router over providers, which are given in order of preference. */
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
