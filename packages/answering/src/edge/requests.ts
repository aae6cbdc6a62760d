import type { Caller } from "@keelson/core-contracts";
import { toIso } from "@keelson/core-contracts/internal";
import { EDGE_REQUEST } from "../apps/built-in.js";
import { ownApp } from "../apps/own-app.js";
import type { HistoryDeps } from "../deps.js";
import { ingest } from "../reporting/ingest.js";
import { journalIdOf } from "../reporting/report.js";
import { criteriaFor } from "../searching/criteria.js";
import { walk } from "../searching/walk.js";

/* A request is an event under its node's own source. The node answers it with an event whose id is `result-ID`. */

/** A node that has been away for longer does not act on what it was asked. */
const VALID_MS = 7 * 24 * 3_600_000;
const AT_ONCE = 100;

export async function requestOfNode(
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
  await ingest(
    deps,
    { ...caller, grant: { ...caller.grant, apps: [node] } },
    { project, events: [event] },
  );
  return { id: event.id };
}

/** Those that have no result yet, oldest first. */
export async function waitingFor(
  deps: HistoryDeps,
  caller: Caller,
  { node, project }: { node?: string; project: string },
) {
  const app = ownApp(caller, node);
  const criteria = await criteriaFor(deps, caller, {
    project,
    app,
    type: EDGE_REQUEST,
    since: toIso(deps.now() - VALID_MS),
  });
  const requests = [];
  for await (const { items } of walk(
    deps,
    { ...criteria, onlyShared: false },
    { order: "oldest", limit: 500 },
  )) {
    const asked = items.map(({ report: { attributes, data, event } }) => ({
      ...(data as { action: string; input?: unknown }),
      id: `${attributes.id}`,
      time: toIso(event.time),
    }));
    const resultOf = ({ id }: { id: string }) =>
      journalIdOf(project, `app://${app}`, `result-${id}`);
    const answered = await deps.journal.stored(deps.database, asked.map(resultOf));
    if (requests.push(...asked.filter((one) => !answered.has(resultOf(one)))) >= AT_ONCE) break;
  }
  return { requests: requests.slice(0, AT_ONCE) };
}
