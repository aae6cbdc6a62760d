import type { ModelRequest } from "@keelson/runs";
import { buildEvidence, type Finding, groupSorted, MIN_CASES } from "./finding.js";

/** How many requests a route is judged on. With more, a good day would hide a fresh outage. */
const LATEST = 40;
const MIN_SHARE_FAILED = 0.25;
/** A route is slow if it takes this many times its own earlier time, or another route's time. */
const TIMES_SLOWER = 2;
/** A route under `QUICK_MS` is never reported as slow, and one over `SLOW_MS` always is. */
const [QUICK_MS, SLOW_MS] = [1000, 30_000];

const computeMedian = (numbers: readonly number[]) =>
  numbers.toSorted((a, b) => a - b)[numbers.length >> 1] ?? 0;
const formatSeconds = (ms: number) => `${(ms / 1000).toFixed(1)} s`;

/**
 * Leaves out requests that failed on another route first, since their time includes that attempt.
 */
const selectTimedRequests = (route: string, requests: readonly ModelRequest[]) =>
  requests.filter((one) => one.route === route && one.failedAt.length === 0);

function computeUsualTime(route: string, requests: readonly ModelRequest[]): number | undefined {
  const timed = selectTimedRequests(route, requests);
  return timed.length >= MIN_CASES ? computeMedian(timed.map(({ ms }) => ms)) : undefined;
}

/** Finds failing and slow routes in the `latest` requests. `earlier` is the baseline for speed. */
export function findTroubledRoutes(
  latest: readonly ModelRequest[],
  earlier: readonly ModelRequest[],
): Finding[] {
  return groupSorted(latest, ({ router }) => router).flatMap(([router, requests]) => {
    const name = router as ModelRequest["router"];
    const routes = [
      ...new Set(requests.flatMap(({ planned, avoided }) => [...planned, ...avoided])),
    ];
    const before = earlier.filter((one) => one.router === router);

    return routes.flatMap((subject): Finding | [] => {
      const trouble =
        detectFailure(subject, requests) ?? detectSlowness(subject, routes, requests, before);
      if (!trouble) return [];
      const planned = requests.find((one) => one.planned.includes(subject))?.planned ?? [];
      const order = [...planned.filter((one) => one !== subject), subject];
      const candidate = planned.slice(0, -1).includes(subject) ? { name, order } : undefined;
      const advice = candidate
        ? `To measure and try ${order[0]} before it: keelson promotion propose routes ${name}`
        : "It is the last route that is tried already. Look at its server, or add another to config.yaml.";
      return { area: "routes", subject, ...trouble, advice, candidate };
    });
  });
}

function detectFailure(route: string, requests: readonly ModelRequest[]) {
  const met = requests
    .filter((one) => [one.route, ...one.failedAt, ...one.avoided].includes(route))
    .slice(0, LATEST);
  const [failed, total] = [met.flatMap((one) => (one.route === route ? [] : one.run)), met.length];
  if (failed.length < MIN_CASES / 2 || failed.length < MIN_SHARE_FAILED * total) return undefined;
  const message = `${route} failed, or was avoided for failing, in ${failed.length} of its latest ${total} requests.`;
  return { code: "route_failing" as const, message, evidence: buildEvidence(failed, total) };
}

function detectSlowness(
  route: string,
  routes: readonly string[],
  requests: readonly ModelRequest[],
  before: readonly ModelRequest[],
) {
  const own = computeUsualTime(route, requests) ?? 0;
  const marks: [string, number | undefined][] = [
    ["it used to take", computeUsualTime(route, before)],
    ...routes.map((other): [string, number | undefined] => [
      `${other} takes`,
      computeUsualTime(other, requests),
    ]),
  ];
  const [whose, time] = marks.find(([, ms]) => ms !== undefined && own > TIMES_SLOWER * ms) ?? [];
  if (own < QUICK_MS || (time === undefined && own < SLOW_MS)) return undefined;

  const timed = selectTimedRequests(route, requests);
  const slow = timed.filter(({ ms }) => ms >= (time === undefined ? SLOW_MS : TIMES_SLOWER * time));
  const message = `${route} takes ${formatSeconds(own)} for most requests${time === undefined ? "" : `, where ${whose} ${formatSeconds(time)}`}.`;
  return {
    code: "route_slow" as const,
    message,
    evidence: buildEvidence(
      slow.map(({ run }) => run),
      timed.length,
    ),
  };
}
