import { createBudgets } from "@keelson/execution/internal";
import { createProviders, routedEngine } from "@keelson/inference/internal";
import type { KeelsonConfig } from "../config/config.js";
import type { Stores } from "./stores.js";

/** The models that Keelson asks, the providers that it proxies, and what either may spend. */
export function assembleRouting({ database, now }: Stores, config: KeelsonConfig) {
  const engines = [config.model ?? []].flat();
  return {
    engines,
    model: engines.length > 0 ? routedEngine(engines, now) : undefined,
    providers: createProviders(config.providers ?? [], now),
    budgets: createBudgets({ database, now }, config.budgets),
    prices: config.prices ?? {},
  };
}

export type Routing = ReturnType<typeof assembleRouting>;
