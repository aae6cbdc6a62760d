import type { Clock } from "@keelson/core-contracts";
import type { ModelApi, Route, RoutePlan } from "../routing/plan.js";
import { createRouter, type Router } from "../routing/router.js";
import { discoverModels } from "./discover-models.js";
import type { Endpoint, ProviderRequest, ProviderResponse } from "./send-once.js";
import { isTransient, sendWithRetries } from "./send-with-retries.js";

const APIS = { openai: ["chat", "responses", "embeddings"], anthropic: ["messages"] } as const;

/** A server that requests are forwarded to in its own protocol, and the requests that it takes. */
export interface Provider extends Endpoint, Omit<Route, "apis" | "discover"> {
  /** `openai` by default. */
  readonly protocol?: keyof typeof APIS;
  /** The APIs that it serves. By default, all those of its protocol. */
  readonly apis?: readonly ModelApi[];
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
    plan: RoutePlan,
    buildRequest: (provider: Provider) => ProviderRequest,
  ): Promise<ProviderResponse & { provider: Provider }>;
}

/** Builds a router over providers, which are given in order of preference. */
export function createProviders(providers: readonly Provider[], now: Clock = Date.now): Providers {
  const routes = providers.map((provider) => {
    const { protocol = "openai", apis = APIS[protocol] } = provider;
    return { ...provider, apis, discover: () => discoverModels(provider, protocol) };
  });
  const router = createRouter(routes, now);
  return {
    ...router,
    send: (plan, buildRequest) =>
      router.follow(
        plan,
        async (provider) => ({
          ...(await sendWithRetries(
            provider,
            buildRequest(provider),
            `The provider ${provider.name}`,
          )),
          provider,
        }),
        ({ status }) => (status === 429 ? "busy" : isTransient(status) ? "down" : undefined),
      ),
  };
}
