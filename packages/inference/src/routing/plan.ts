import type { Sensitivity } from "@keelson/core-contracts";
import { isWithin } from "@keelson/core-contracts/internal";
import { z } from "zod";

export const Api = z.enum(["chat", "responses", "messages", "embeddings"]);
export type Api = z.infer<typeof Api>;

export const ModelFacts = z.object({
  id: z.string(),
  contextTokens: z.int().optional(),
  tools: z.boolean().optional().describe("Whether it can call tools, where its provider says."),
});
export type ModelFacts = z.infer<typeof ModelFacts>;

/** One way to a model. What is stated here wins over what is discovered. */
export interface Route {
  readonly name: string;
  readonly apis: readonly Api[];
  /** What is sent to it stays with its owner. */
  readonly local?: boolean;
  /** The requests that it takes: their models' names, or the starts of those followed by `*`. */
  readonly models?: readonly string[];
  /** The model that it is asked for, whichever a request for chat names. */
  readonly useModel?: string;
  readonly contextTokens?: number;
  readonly discover?: () => Promise<ModelFacts[]>;
}

export interface Need {
  readonly api: Api;
  readonly model?: string;
  readonly sensitivity: Sensitivity;
  /** An estimate of the request's size. */
  readonly tokens: number;
  /** What the tightest budget has left. */
  readonly tokensLeft?: number;
  readonly tools?: boolean;
  /** The route that holds the conversation which this goes on from. */
  readonly heldBy?: string;
  /** In place of the order in which they are given. Any that it leaves out come last. */
  readonly order?: readonly string[];
}

/** What has been learned of the routes, by their names. */
export interface Conditions {
  /** Those whose circuit is open. */
  readonly failing: ReadonlySet<string>;
  readonly discovered: ReadonlyMap<string, readonly ModelFacts[]>;
}

const Reason = z.enum([
  "api",
  "model",
  "elsewhere",
  "not_local",
  "tools",
  "context",
  "budget",
  "failing",
]);
export type Reason = z.infer<typeof Reason>;

export const Plan = z.object({
  routes: z.array(z.string()).describe("In the order to try them."),
  skipped: z.array(z.object({ route: z.string(), reason: Reason })),
});
export type Plan = z.infer<typeof Plan>;

/** Files are not text, and would count for far more than they take. */
export const tokensIn = (json: string) =>
  Math.ceil(json.replace(/;base64,[^"]*|"data":"[\w+/]{200}[^"]*/g, "").length / 4);

export const modelAt = (
  { useModel }: Pick<Route, "useModel">,
  { api, model }: Pick<Need, "api" | "model">,
) => (api === "embeddings" ? model : (useModel ?? model));

/** Which routes may take a request, in the order in which they are given, and why the others may not. */
export function planRoutes(
  routes: readonly Route[],
  need: Need,
  { failing, discovered }: Conditions,
): Plan {
  const factsAt = (route: Route) => {
    const model = modelAt(route, need);
    return discovered.get(route.name)?.find(({ id }) => id === model || id === `${model}:latest`);
  };
  // A name that nobody lists may be an alias, which any of them might know.
  const isListed = routes.some(
    (route) => route.apis.includes(need.api) && !route.useModel && factsAt(route),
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
      modelAt(route, need) !== model ||
      !discovered.has(route.name) ||
      factsAt(route) !== undefined
    );
  }

  function objectionTo(route: Route): Reason | undefined {
    const facts = factsAt(route);
    if (!route.apis.includes(need.api)) return "api";
    if (need.heldBy !== undefined && need.heldBy !== route.name) return "elsewhere";
    if (!takesModel(route)) return "model";
    if (!route.local && !isWithin("internal", need.sensitivity)) return "not_local";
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

  const plan: Plan = { routes: [], skipped: [] };
  const placeOf = ({ name }: Route) => [...(need.order ?? []), name].indexOf(name);
  for (const route of routes.toSorted((a, b) => placeOf(a) - placeOf(b))) {
    const reason = objectionTo(route);
    if (reason) plan.skipped.push({ route: route.name, reason });
    else plan.routes.push(route.name);
  }
  return plan;
}
