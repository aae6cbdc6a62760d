import type { Sensitivity } from "@keelson/core-contracts";
import { isWithinCeiling } from "@keelson/core-contracts";
import { z } from "zod";

/** The model APIs that a route can serve. */
export const ModelApi = z.enum(["chat", "responses", "messages", "embeddings"]);
export type ModelApi = z.infer<typeof ModelApi>;

/** What a provider reports about one of its models. */
export const ModelFacts = z.object({
  id: z.string(),
  contextTokens: z.int().optional(),
  tools: z.boolean().optional().describe("Whether it can call tools, where its provider says."),
});
export type ModelFacts = z.infer<typeof ModelFacts>;

/** One way to reach a model. What is configured here overrides what `discover` reports. */
export interface Route {
  readonly name: string;
  readonly apis: readonly ModelApi[];
  /** True if requests do not go to a third party. Only a local route gets private text. */
  readonly local?: boolean;
  /** The model names that the route accepts. A trailing `*` matches any ending, as in `gpt-*`. */
  readonly models?: readonly string[];
  /** Replaces the model that a chat request names. */
  readonly useModel?: string;
  readonly contextTokens?: number;
  readonly discover?: () => Promise<ModelFacts[]>;
}

/** What a request requires of a route. */
export interface RouteRequirements {
  readonly api: ModelApi;
  readonly model?: string;
  readonly sensitivity: Sensitivity;
  /** An estimate of the request's size. */
  readonly tokens: number;
  /** What the tightest budget has left. */
  readonly tokensLeft?: number;
  readonly tools?: boolean;
  /** The route that stores the conversation which this request continues. */
  readonly heldBy?: string;
  /** Route names that override the configured order. Routes that are not named come last. */
  readonly order?: readonly string[];
}

/** What the router has observed about the routes, by route name. */
export interface RouteConditions {
  /** The routes whose circuit is open. */
  readonly failing: ReadonlySet<string>;
  readonly discovered: ReadonlyMap<string, readonly ModelFacts[]>;
}

const SkipReason = z.enum([
  "api",
  "model",
  "elsewhere",
  "not_local",
  "tools",
  "context",
  "budget",
  "failing",
]);
export type SkipReason = z.infer<typeof SkipReason>;

/** The routes to try for a request, and why each of the others was skipped. */
export const RoutePlan = z.object({
  routes: z.array(z.string()).describe("In the order to try them."),
  skipped: z.array(z.object({ route: z.string(), reason: SkipReason })),
});
export type RoutePlan = z.infer<typeof RoutePlan>;

/**
 * Estimates the tokens in a JSON request. Base64 files are left out, since their length would count
 * for far more tokens than they take.
 */
export const estimateRequestTokens = (json: string) =>
  Math.ceil(json.replace(/;base64,[^"]*|"data":"[\w+/]{200}[^"]*/g, "").length / 4);

/** The model that a route is asked for. `useModel` never applies to embeddings. */
export const resolveModel = (
  { useModel }: Pick<Route, "useModel">,
  { api, model }: Pick<RouteRequirements, "api" | "model">,
) => (api === "embeddings" ? model : (useModel ?? model));

/** Decides which routes may take a request, in order of preference, and why the others may not. */
export function planRoutes(
  routes: readonly Route[],
  need: RouteRequirements,
  { failing, discovered }: RouteConditions,
): RoutePlan {
  const findFacts = (route: Route) => {
    const model = resolveModel(route, need);
    return discovered.get(route.name)?.find(({ id }) => id === model || id === `${model}:latest`);
  };
  // A model that no route lists may be an alias, so any route might know it.
  const isListed = routes.some(
    (route) => route.apis.includes(need.api) && !route.useModel && findFacts(route),
  );

  function takesModel(route: Route) {
    const { model } = need;
    if (model === undefined) return true;
    if (route.models)
      return route.models.some((name) =>
        name.endsWith("*") ? model.startsWith(name.slice(0, -1)) : model === name,
      );
    return (
      !isListed ||
      resolveModel(route, need) !== model ||
      !discovered.has(route.name) ||
      findFacts(route) !== undefined
    );
  }

  function findSkipReason(route: Route): SkipReason | undefined {
    const facts = findFacts(route);
    if (!route.apis.includes(need.api)) return "api";
    if (need.heldBy !== undefined && need.heldBy !== route.name) return "elsewhere";
    if (!takesModel(route)) return "model";
    if (!route.local && !isWithinCeiling("internal", need.sensitivity)) return "not_local";
    if (need.tools && facts?.tools === false) return "tools";
    // A request for embeddings is many texts, and each has the context to itself.
    if (
      need.api !== "embeddings" &&
      need.tokens > (route.contextTokens ?? facts?.contextTokens ?? Infinity)
    )
      return "context";
    if (need.tokens > (need.tokensLeft ?? Infinity)) return "budget";
    return failing.has(route.name) ? "failing" : undefined;
  }

  const plan: RoutePlan = { routes: [], skipped: [] };
  const getRank = ({ name }: Route) => [...(need.order ?? []), name].indexOf(name);
  for (const route of routes.toSorted((a, b) => getRank(a) - getRank(b))) {
    const reason = findSkipReason(route);
    if (reason) plan.skipped.push({ route: route.name, reason });
    else plan.routes.push(route.name);
  }
  return plan;
}
