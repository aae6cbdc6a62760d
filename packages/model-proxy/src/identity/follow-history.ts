import type { ModelProxyDeps, ProxyRequest } from "../request.js";
import type { HistoryPoint } from "./history-table.js";
import { CONTESTED, listMatchingPoints, listRunPoints, MAX_POINTS } from "./history-table.js";
import { type HistoryTrail, POINT_ENTRIES, toPoint } from "./history-trail.js";

/*
 * A client that resends a reply got it from some run. If only one run gave that reply after those words, the client is
 * that run's. Where several did, and no end user is named, the client gets a new run rather than someone else's.
 */

/** For how long a request that has been answered may be sent again, unless its run has a hold. */
const RETRY_MS = 3_600_000;

/** What a request's history says of its run. */
export interface HistoryMatch {
  /** A point of the run that the request belongs to. Without one, it starts a new run. */
  readonly own?: HistoryPoint;
  /** The points from which this client may be the first to go on, and what it goes on with. */
  readonly claim?: { readonly points: readonly HistoryPoint[]; readonly next: string };
}

export async function matchHistory(
  deps: ModelProxyDeps,
  request: ProxyRequest,
  trail: HistoryTrail,
): Promise<HistoryMatch> {
  const approved = await findApprovedPoint(deps, request, trail);
  if (approved) return { own: approved };

  const isNamed = request.caller.onBehalfOf !== undefined;
  for (const { point, next } of listLookups(trail, isNamed)) {
    const options = { now: deps.now(), isNewestFirst: isNamed };
    const points = await listMatchingPoints(deps, point, options);
    if (points.length === 0) continue;
    if (next === undefined) return { own: await findRetried(deps, trail, points, isNamed) };
    // Runs that fit equally are all one customer's if that customer is named, and then the newest will do.
    if (isNamed) return { own: points[0] };
    return point.length < POINT_ENTRIES
      ? matchShortHistory(deps, points, next)
      : { own: findSole(points) };
  }
  return {};
}

/** The points to look for, the surest first. `next` is what follows one in this history. */
function* listLookups(
  { digests, replies, isUnderWay, endsInResult }: HistoryTrail,
  isNamed: boolean,
) {
  const upTo = (end: number) => ({ point: toPoint(digests.slice(0, end)), next: digests[end] });
  const [last, earlier] = replies;
  if (last && (isNamed || last.end > 1)) yield upTo(last.end);
  // The client may have changed the words before the reply, as by taking its retrieved text out again.
  if (last?.isDistinctive)
    yield { ...upTo(last.end), point: digests.slice(last.end - 1, last.end) };
  // Made-up turns, such as examples, can open anyone's history, but they end with the user's words.
  if (digests.length > 0 && (isNamed || endsInResult)) yield upTo(digests.length);
  // The client may have changed the last reply, or written it itself.
  if (last && last.end > 1 && (isNamed || (earlier && isUnderWay))) yield upTo(last.end - 1);
  if (earlier && earlier.end > 1) yield upTo(earlier.end);
}

/** Many customers reach the same short history, so the runs that have gone on from it in other words are left out. */
async function matchShortHistory(
  deps: ModelProxyDeps,
  points: readonly HistoryPoint[],
  next: string,
): Promise<HistoryMatch> {
  const waiting = points.filter((point) => point.next === null || point.next === CONTESTED);
  const retried = await listRetriable(
    deps,
    points.filter((point) => point.next === next),
  );
  const sole = points.length < MAX_POINTS ? findSole([...waiting, ...retried]) : undefined;
  // One of those left out may have come back to change their words, and must not get another's approval by it.
  const isDoubtful =
    sole?.next === CONTESTED ||
    (sole?.next === null && !findSole(points) && (await hasOpenHold(deps, sole)));
  return { own: isDoubtful ? undefined : sole, claim: { points: waiting, next } };
}

/** For a request that is the same as an earlier one. */
async function findRetried(
  deps: ModelProxyDeps,
  { system, isUnderWay }: HistoryTrail,
  points: readonly HistoryPoint[],
  isNamed: boolean,
) {
  if (!isNamed)
    return findSole(
      await listRetriable(
        deps,
        points.filter((one) => one.system === system),
      ),
    );
  // A named customer who opens in the same way again starts afresh, unless something of the first time still waits.
  return (await listRetriable(deps, points, isUnderWay ? RETRY_MS : 0))[0];
}

async function listRetriable(
  deps: ModelProxyDeps,
  points: readonly HistoryPoint[],
  withinMs = RETRY_MS,
) {
  const retriable: HistoryPoint[] = [];
  for (const point of points)
    if (deps.now() - point.created_at < withinMs || (await hasOpenHold(deps, point)))
      retriable.push(point);
  return retriable;
}

/** The id of a hold shows whose run it is, even with a history that is only its opening. */
async function findApprovedPoint(
  deps: ModelProxyDeps,
  { approvals = [] }: ProxyRequest,
  { digests }: HistoryTrail,
) {
  const hold = approvals[0] && (await deps.checkpoint.holds.find(approvals[0]));
  const points = hold ? await listRunPoints(deps, hold.run) : [];
  return points.find(
    ({ system, trail }) => system !== null && digests.some((one) => trail.startsWith(one)),
  );
}

const hasOpenHold = async ({ checkpoint }: ModelProxyDeps, { run }: HistoryPoint) =>
  (await checkpoint.holds.listOpen(run)).length > 0;

/** The first of these points, if they are all of one run. */
const findSole = (points: readonly HistoryPoint[]) =>
  points.length < MAX_POINTS && points.every(({ run }) => run === points[0]?.run)
    ? points[0]
    : undefined;
