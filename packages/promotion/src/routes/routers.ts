import { type Clock, withTimeout } from "@keelson/core-contracts";
import type { ModelRequest } from "@keelson/runs";

/** A router whose routes can be put in another order. */
export interface OrderedRouter {
  /** The routes, in their configured order. */
  readonly routes: readonly { name: string; local?: boolean }[];
  /**
   * Sends one route a short request with nobody's words in it, and says whether it was answered.
   * `example` is a real request, whose protocol and model a provider is asked for.
   */
  probe(route: string, example: ModelRequest | undefined, signal: AbortSignal): Promise<boolean>;
}

/** The router of Keelson's own chat models, and that of the model proxy's providers. */
export type Routers = Readonly<Record<ModelRequest["router"], OrderedRouter>>;

const FAILURE_SECONDS = 60;

/** Describes the configured routes. A promoted order holds only while this stays the same. */
export const describeConfiguration = ({ routes }: OrderedRouter) =>
  routes.map(({ name, local }) => (local ? `${name} (local)` : name)).join(", ");

/** Returns how many seconds a probe took. A failure counts as a minute. */
export async function timeProbe(
  now: Clock,
  probe: (signal: AbortSignal) => Promise<boolean>,
  signal?: AbortSignal,
): Promise<number> {
  const began = now();
  const isAnswered = await withTimeout(FAILURE_SECONDS * 1000, signal, probe).catch(() => false);
  signal?.throwIfAborted();
  // One jump of the clock must not outweigh all the other probes.
  return isAnswered
    ? Math.min(Math.max((now() - began) / 1000, 0), FAILURE_SECONDS)
    : FAILURE_SECONDS;
}
