import type { Clock } from "@keelson/core-contracts";
import { Fault } from "@keelson/core-contracts";
import { buildNoRouteFault } from "./no-route.js";
import {
  type ModelFacts,
  planRoutes,
  type Route,
  type RoutePlan,
  type RouteRequirements,
} from "./plan.js";

const FAILURES_TO_OPEN = 5;
const OPEN_MS = 30_000;
/**
 * Replaces `OPEN_MS` for a request that has no other route, so that one caller's failures cannot
 * lock everyone out for long.
 */
const LAST_RESORT_MS = 1000;
const DISCOVERED_MS = 5 * 60_000;

/** After either setback the next route is tried. Only `down` counts towards opening the circuit. */
type Setback = "busy" | "down";

/** Tracks the routes' health and models, plans requests by them, and carries out the plans. */
export interface Router<Way extends Route> {
  readonly routes: readonly Way[];
  /** The names of the routes whose circuit is open. */
  failing(): Set<string>;
  /** Plans a request. Routes are asked for their models only if there is a choice between them. */
  plan(need: RouteRequirements): Promise<RoutePlan>;
  /** Tries each route in turn, until one has no setback or none is left. */
  follow<Result>(
    plan: RoutePlan,
    tryRoute: (route: Way) => Promise<Result>,
    findSetback?: (result: Result) => Setback | undefined,
  ): Promise<Result>;
}

export function createRouter<Way extends Route>(routes: readonly Way[], now: Clock): Router<Way> {
  /** A time far in the future means that the clock was set back, so it does not count as recent. */
  const isRecent = (time: number, withinMs: number) => Math.abs(now() - time) < withinMs;

  /** Consecutive failures, by route. Once a circuit has been open, one more failure reopens it. */
  const health = new Map<string, { failures: number; at: number }>();
  const failing = (openMs = OPEN_MS) =>
    new Set(
      [...health].flatMap(([name, { failures, at }]) =>
        failures >= FAILURES_TO_OPEN && isRecent(at, openMs) ? name : [],
      ),
    );
  function note({ name }: Route, setback: Setback | undefined) {
    if (setback === "down")
      health.set(name, { failures: (health.get(name)?.failures ?? 0) + 1, at: now() });
    else health.delete(name);
  }

  let survey: { at: number; discovered: Promise<Map<string, ModelFacts[]>> } | undefined;
  async function askAll() {
    const discovered = new Map<string, ModelFacts[]>();
    await Promise.allSettled(
      routes.map(async ({ name, discover }) => discover && discovered.set(name, await discover())),
    );
    return discovered;
  }

  return {
    routes,
    failing,

    async plan(need) {
      const stated = { ...need, sensitivity: "public" } as const;
      const hasChoice =
        planRoutes(routes, stated, { failing: new Set(), discovered: new Map() }).routes.length > 1;
      if (hasChoice && (!survey || !isRecent(survey.at, DISCOVERED_MS)))
        survey = { at: now(), discovered: askAll() };
      const discovered = (hasChoice && (await survey?.discovered)) || new Map();
      const plan = planRoutes(routes, need, { failing: failing(), discovered });
      if (plan.routes.length > 0) return plan;
      return planRoutes(routes, need, { failing: failing(LAST_RESORT_MS), discovered });
    },

    async follow(plan, tryRoute, findSetback) {
      const chosen = plan.routes.flatMap((planned) =>
        routes.filter(({ name }) => name === planned),
      );
      for (const route of chosen) {
        try {
          const result = await tryRoute(route);
          const setback = findSetback?.(result);
          note(route, setback);
          if (!setback || route === chosen.at(-1)) return result;
        } catch (error) {
          // Anything else, such as a caller that has left, says nothing about the route.
          if (!(error instanceof Fault)) throw error;
          note(
            route,
            error.kind === "unavailable" && error.code !== "model_input_refused" ? "down" : "busy",
          );
          if (route === chosen.at(-1)) throw error;
        }
      }
      throw buildNoRouteFault(plan);
    },
  };
}
