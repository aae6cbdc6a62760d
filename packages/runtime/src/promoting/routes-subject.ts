import { coreFault, SYSTEM_PROJECT } from "@keelson/core-contracts";
import { type DiagnosticsDeps, findings } from "@keelson/diagnostics";
import type { Candidate, Subject } from "@keelson/promotion";
import { type ModelRequest, modelRequests, wentWell } from "@keelson/runs";
import { configurationOf, type Routers, routesOf, secondsAt } from "./probe.js";

export interface RoutesContent {
  readonly router: ModelRequest["router"];
  readonly order: string[];
  /** The order that it would replace. */
  readonly was: string[];
  /** From `configurationOf`, as it was then. */
  readonly configuration: string;
}

interface Deps extends Routers {
  readonly diagnostics: DiagnosticsDeps;
  /** The order that is in production, if one is. */
  promotedOrder(router: RoutesContent["router"]): Promise<readonly string[] | undefined>;
}

const PROBES = 5;
const WEEK_MS = 7 * 86_400_000;

const firstOf = (order: readonly string[], among: readonly string[]) =>
  order.find((name) => among.includes(name));

export function routesSubject(deps: Deps): Subject<RoutesContent> {
  const { diagnostics } = deps;
  const requestsOf = async (
    { body }: Candidate<RoutesContent>,
    span: Parameters<typeof modelRequests>[1],
  ) =>
    (await modelRequests(diagnostics, span)).filter(({ router }) => router === body.content.router);

  /** Twice what a request usually took before it was proposed, and at least a second. */
  const limits = new WeakMap<object, number>();
  async function limitFor(candidate: Candidate<RoutesContent>): Promise<number> {
    if (!limits.has(candidate)) {
      const before = await requestsOf(candidate, {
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
      const names = routesOf(deps, router).map(({ name }) => name);
      const finding = asked
        ? undefined
        : (await findings(diagnostics)).find(({ candidate }) => candidate?.name === router);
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
          ...((await deps.promotedOrder(router)) ?? []).filter((name) => names.includes(name)),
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
        content: { router, order, was, configuration: configurationOf(deps, router) },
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

    /** The two routes that change places are each sent a few short requests, by turns. */
    async measure(candidate, signal) {
      const { router, order, was } = candidate.body.content;
      const at = order.findIndex((name, place) => name !== was[place]);
      const pair = [`${was[at]}`, `${order[at]}`];
      const like = (await requestsOf(candidate, {})).find(({ planned }) =>
        pair.some((name) => planned.includes(name)),
      );
      if (router === "providers" && !like) return undefined;

      const totals = [0, 0];
      for (let probe = 0; probe < PROBES; probe += 1)
        for (const [side, name] of pair.entries())
          totals[side] = (totals[side] ?? 0) + (await secondsAt(deps, router, name, like, signal));
      const [before = 0, after = 0] = totals.map(
        (total) => Math.round((1000 * total) / PROBES) / 1000,
      );
      const metric = "the seconds to answer a short request, with a failure as 60";
      return { basis: "observed", metric, better: "lower", before, after, samples: PROBES };
    },

    async findWidening({ body: { content } }) {
      const { router, order, was } = content;
      const isLocal = (name: string) =>
        routesOf(deps, router).some((route) => route.name === name && route.local);
      const overtakes = (remote: string, local: string) =>
        !isLocal(remote) &&
        isLocal(local) &&
        order.indexOf(remote) < order.indexOf(local) &&
        was.indexOf(remote) > was.indexOf(local);
      const remote = order.find((name) => order.some((other) => overtakes(name, other)));
      return remote && `It would send ${remote} what now goes to a local route.`;
    },

    async findObsolescence({ body: { content } }) {
      // A process that has no routes is not the one to judge.
      const isSame = ["", content.configuration].includes(configurationOf(deps, content.router));
      return isSame ? undefined : `The ${content.router} in the configuration have changed.`;
    },

    /** Each run's requests are planned again, and none is sent. It does if a route that works would take over those of the route that moves back. */
    floor: 0.6,
    async replayRuns(candidate, since) {
      const { order, was } = candidate.body.content;
      const runs = new Map<string, boolean>();
      for (const { run, planned, failedAt } of await requestsOf(candidate, { since })) {
        const [before, after] = [firstOf(was, planned), firstOf(order, planned)];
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
      const requests = (await requestsOf(candidate, { stream: run })).filter(
        ({ planned }) => planned.length > 1,
      );
      if ((await wentWell(diagnostics, run)) === false) return false;
      if (requests.length === 0) return undefined;
      const limit = await limitFor(candidate);
      return requests.every(({ failedAt, ms }) => failedAt.length === 0 && ms <= limit);
    },
  };
}
