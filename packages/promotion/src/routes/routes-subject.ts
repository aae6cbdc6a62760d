import { coreFault, SYSTEM_PROJECT } from "@keelson/core-contracts";
import {
  listModelRequests,
  type ModelRequest,
  type RunPromotions,
  readRunSuccess,
} from "@keelson/runs";
import type { Traffic } from "../canary/traffic.js";
import type { Candidate } from "../candidate.js";
import { listCandidates } from "../candidate-store.js";
import type { PromotionDeps, Subject } from "../deps.js";
import { describeConfiguration, type Routers, timeProbe } from "./routers.js";

interface RoutesContent {
  readonly router: ModelRequest["router"];
  readonly order: string[];
  /** The order that the candidate would replace. */
  readonly was: string[];
  /** What `describeConfiguration` returned when the candidate was proposed. */
  readonly configuration: string;
}

/** A finding about how routes have behaved, which may suggest an order for the router it names. */
interface RoutesFinding {
  readonly message: string;
  readonly evidence: { readonly examples: string[] };
  readonly candidate?: { readonly name: string; readonly order: readonly string[] };
}

interface RoutesSubjectDeps
  extends Pick<PromotionDeps, "database" | "journal" | "artifacts" | "now"> {
  readonly routers: Routers;
  listFindings(): Promise<readonly RoutesFinding[]>;
}

const PROBES = 5;
const WEEK_MS = 7 * 86_400_000;

const findFirstPlanned = (order: readonly string[], planned: readonly string[]) =>
  order.find((name) => planned.includes(name));

/** Teaches promotion to try the chat models, or the providers, in another order. */
export function createRoutesSubject(deps: RoutesSubjectDeps): Subject<RoutesContent> {
  const { routers, now } = deps;

  async function findPromotedOrder(router: string) {
    const live = (await listCandidates(deps, ["production"])).find(
      ({ body }) => body.kind === "routes" && body.target === router,
    );
    return (live?.body.content as RoutesContent | undefined)?.order;
  }

  const listRequests = async (
    { body }: Candidate<RoutesContent>,
    span: Parameters<typeof listModelRequests>[1],
  ) => (await listModelRequests(deps, span)).filter(({ router }) => router === body.content.router);

  /** A request may take twice the median of the week before the proposal, and at least a second. */
  const limits = new WeakMap<object, number>();
  async function readTimeLimit(candidate: Candidate<RoutesContent>): Promise<number> {
    if (!limits.has(candidate)) {
      const before = await listRequests(candidate, {
        since: candidate.createdAt - WEEK_MS,
        before: candidate.createdAt,
      });
      const times = before.flatMap(({ route, ms }) => (route ? ms : [])).sort((a, b) => a - b);
      limits.set(candidate, Math.max(2 * (times[times.length >> 1] ?? Infinity), 1000));
    }
    return limits.get(candidate) ?? Infinity;
  }

  return {
    async draft({ name: router, order: asked }) {
      if (router !== "models" && router !== "providers")
        throw coreFault("invalid_input", "name must be models or providers.");
      const names = routers[router].routes.map(({ name }) => name);
      const finding = asked
        ? undefined
        : (await deps.listFindings()).find(({ candidate }) => candidate?.name === router);
      const first = asked ?? finding?.candidate?.order;
      if (!first)
        throw coreFault(
          "invalid_input",
          `order is required, since no finding suggests one for the ${router}.`,
        );
      const stray = first.find((name) => !names.includes(name));
      if (stray !== undefined)
        throw coreFault(
          "invalid_input",
          `order names ${stray}, which is not among the ${router}: ${names.join(", ") || "none"}.`,
        );

      const was = [
        ...new Set([
          ...((await findPromotedOrder(router)) ?? []).filter((name) => names.includes(name)),
          ...names,
        ]),
      ];
      // A finding knows only the routes that could take its requests, so the others keep their places.
      const moved = first.values();
      const order = asked
        ? [...new Set([...asked, ...was])]
        : was.map((name) => (first.includes(name) ? `${moved.next().value}` : name));
      return {
        project: SYSTEM_PROJECT,
        origin: "agent",
        sensitivity: "internal",
        target: router,
        content: { router, order, was, configuration: describeConfiguration(routers[router]) },
        summary: `Try the ${router} in the order ${order.join(", ")}.${finding ? ` ${finding.message}` : ""}`,
        sources: finding?.evidence.examples ?? [],
      };
    },

    describe: async ({ body: { content } }) =>
      `- ${content.was.join(", ")}\n+ ${content.order.join(", ")}`,

    async verify({ body: { content } }) {
      const passed = `${content.order}` !== `${content.was}`;
      return {
        basis: "observed",
        passed,
        detail: passed ? "Each of its routes is configured." : "That is the order already.",
      };
    },

    /** Probes the two routes that change places, by turns. */
    async measure(candidate, signal) {
      const { router, order, was } = candidate.body.content;
      const at = order.findIndex((name, place) => name !== was[place]);
      const pair = [`${was[at]}`, `${order[at]}`];
      const example = (await listRequests(candidate, {})).find(({ planned }) =>
        pair.some((name) => planned.includes(name)),
      );
      if (router === "providers" && !example) return undefined;

      const totals = [0, 0];
      for (let probe = 0; probe < PROBES; probe += 1)
        for (const [side, name] of pair.entries()) {
          const send = (limited: AbortSignal) => routers[router].probe(name, example, limited);
          totals[side] = (totals[side] ?? 0) + (await timeProbe(now, send, signal));
        }
      const [before = 0, after = 0] = totals.map(
        (total) => Math.round((1000 * total) / PROBES) / 1000,
      );
      const metric = "the seconds to answer a short request, with a failure as 60";
      return { basis: "observed", metric, better: "lower", before, after, samples: PROBES };
    },

    async findWidening({ body: { content } }) {
      const { router, order, was } = content;
      const isLocal = (name: string) =>
        routers[router].routes.some((route) => route.name === name && route.local);
      const overtakes = (remote: string, local: string) =>
        !isLocal(remote) &&
        isLocal(local) &&
        order.indexOf(remote) < order.indexOf(local) &&
        was.indexOf(remote) > was.indexOf(local);
      const remote = order.find((name) => order.some((other) => overtakes(name, other)));
      return remote && `It would send ${remote} what now goes to a local route.`;
    },

    async findObsolescence({ body: { content } }) {
      // A process that has no routes configured cannot tell whether they have changed.
      const isSame = ["", content.configuration].includes(
        describeConfiguration(routers[content.router]),
      );
      return isSame ? undefined : `The ${content.router} in the configuration have changed.`;
    },

    floor: 0.6,
    /**
     * Plans each run's requests again, and sends none. The order works for a run if a route that
     * did not fail would take over the requests of the route that moves back.
     */
    async replayRuns(candidate, since) {
      const { order, was } = candidate.body.content;
      const runs = new Map<string, boolean>();
      for (const { run, planned, failedAt } of await listRequests(candidate, { since })) {
        const [before, after] = [findFirstPlanned(was, planned), findFirstPlanned(order, planned)];
        const movesBack = before !== undefined && order.indexOf(before) > was.indexOf(before);
        if (movesBack)
          runs.set(
            run,
            (runs.get(run) ?? true) && after !== before && !failedAt.includes(`${after}`),
          );
      }
      return [...runs.values()];
    },

    async judge(candidate, run) {
      const requests = (await listRequests(candidate, { stream: run })).filter(
        ({ planned }) => planned.length > 1,
      );
      if ((await readRunSuccess(deps, run)) === false) return false;
      if (requests.length === 0) return undefined;
      const limit = await readTimeLimit(candidate);
      return requests.every(({ failedAt, ms }) => failedAt.length === 0 && ms <= limit);
    },
  };
}

/** Returns the function that gives a run the order of routes that is promoted or on trial. */
export const createRouteOrderFinder =
  (routers: Routers, traffic: Traffic): RunPromotions["findRouteOrder"] =>
  async (run, router) => {
    for (const candidate of await traffic.listLive<RoutesContent>("routes", run)) {
      const { target, content } = candidate.body;
      const applies =
        target === router && content.configuration === describeConfiguration(routers[router]);
      if (applies && (await traffic.enrol(candidate, run))) return content.order;
    }
    return undefined;
  };
