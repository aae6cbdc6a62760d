import { type Caller, toIso } from "@keelson/core-contracts";
import { EDGE_REQUEST } from "../apps/built-in.js";
import { resolveApp } from "../apps/resolve-app.js";
import type { HistoryDeps } from "../deps.js";
import { ingestEvents } from "../reporting/ingest.js";
import { toJournalId } from "../reporting/reported-event.js";
import { buildCriteria } from "../searching/criteria.js";
import { walkMatches } from "../searching/walk.js";

/*
 * A request to an edge node is an event under that node's source. The node replies with an event
 * whose id is `result-` and the request's id.
 */

/** A request expires after this long, so that a node that has been offline does not act on old ones. */
const VALID_MS = 7 * 24 * 3_600_000;
const MAX_LISTED = 100;

export async function addEdgeRequest(
  deps: HistoryDeps,
  caller: Caller,
  { node, project, ...data }: { node: string; project: string; action: string; input?: unknown },
) {
  const event = {
    specversion: "1.0",
    id: deps.ids("req"),
    source: `app://${node}`,
    type: EDGE_REQUEST,
    data,
  };
  await ingestEvents(
    deps,
    { ...caller, grant: { ...caller.grant, apps: [node] } },
    { project, events: [event] },
  );
  return { id: event.id };
}

/** Lists a node's requests that have no result yet, oldest first. */
export async function listWaitingRequests(
  deps: HistoryDeps,
  caller: Caller,
  { node, project }: { node?: string; project: string },
) {
  const app = resolveApp(caller, node);
  const criteria = await buildCriteria(deps, caller, {
    project,
    app,
    type: EDGE_REQUEST,
    since: toIso(deps.now() - VALID_MS),
  });
  const requests = [];
  const pages = walkMatches(
    deps,
    { ...criteria, onlyShared: false },
    { order: "oldest", limit: 500 },
  );
  for await (const { items } of pages) {
    const asked = items.map(({ report: { attributes, data, event } }) => ({
      ...(data as { action: string; input?: unknown }),
      id: `${attributes.id}`,
      time: toIso(event.time),
    }));
    const resultOf = ({ id }: { id: string }) =>
      toJournalId(project, `app://${app}`, `result-${id}`);
    const answered = await deps.journal.stored(deps.database, asked.map(resultOf));
    if (requests.push(...asked.filter((one) => !answered.has(resultOf(one)))) >= MAX_LISTED) break;
  }
  return { requests: requests.slice(0, MAX_LISTED) };
}
